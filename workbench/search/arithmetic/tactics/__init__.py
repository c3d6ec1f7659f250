"""The tactics in the order in which they are tried.

A tactic is a function from a `Problem` to a theorem or None. It poses further goals with
`problem.prove` and joins the answers with `problem.combine`. A new one is a file here and a line below.
"""

from . import (
    cases,
    congruence,
    connectives,
    derivative,
    direct,
    focus,
    new_variable,
    normal_forms,
    pieces,
    polynomials,
    substitution,
    weighted_means,
    writing_out,
)

OPENING = (
    direct.by_calculation,
    direct.by_linear_arithmetic,
    connectives.by_connective,
    normal_forms.by_identity,
    substitution.by_substitution,
    writing_out.by_expansion,
    normal_forms.by_signs,
    direct.stop_if_false,
    congruence.by_same_function,
    congruence.by_residues,
    focus.by_nearest_facts,
    weighted_means.by_weighted_mean,
)
TACTICS = (
    *OPENING,
    new_variable.by_naming_a_base,
    new_variable.by_naming_a_power,
    polynomials.by_solver,
    normal_forms.by_normal_forms,
    cases.by_cases,
    normal_forms.by_longer_refinement,
)
CALCULUS = (
    *OPENING,
    normal_forms.by_brief_refinement,
    pieces.by_subdivision,
    pieces.by_tight_spots,
    derivative.by_calculus,
    pieces.by_each_integer,
    cases.by_cases,
    pieces.by_turning_points,
    new_variable.by_new_variable,
    pieces.by_small_integers,
)
