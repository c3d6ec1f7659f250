"""The meaning of words that a general proof looks inside: equal functions, classes, samples, Rhat."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ...kernel.axioms.logic import extensionality, instance
from ...kernel.axioms.shattering import shatters_meaning, vc_meaning
from ...kernel.axioms.uniform import uniform_carrier
from ...kernel.build import as_range, spine
from ...kernel.oracles.classes import FormulaClass
from ...kernel.oracles.meaning import class_members
from ...kernel.terms import App, Lam, Lit, Op, Term
from ...kernel.theorem import Theorem
from ...language.model.setting import RISK, TARGET, TRAINING_ERROR, M, S, is_use_of, on
from ..facts import at_terms
from ..foundation.samples import sample_carrier
from ..quantifiers.guided import Meaning
from . import setting_lemmas as lemmas
from .setting_lemmas import FIXED


@lru_cache(maxsize=4096)
def meanings(term: Term, holds: bool) -> tuple[Meaning, ...]:
    return tuple(_meanings(term, holds))


def _equivalence(theorem: Theorem, holds: bool) -> Meaning:
    """For `atom = meaning`, perhaps under a condition."""
    formula = theorem.formula
    equation = formula.args[1] if isinstance(formula, Op) and formula.name == "implies" else formula
    return Meaning(theorem, equation.children[1], holds)


def _meanings(term: Term, holds: bool) -> Iterator[Meaning]:
    match term:
        case Op("eq" | "ne" as name, (left, right)) if left.type.name == "Fun":
            equal = holds == (name == "eq")
            if not equal or any(isinstance(side, Lam | Lit) for side in term.args):
                yield _equivalence(extensionality(left, right), equal)
        case App(Lit(FormulaClass()) as family, hypothesis):
            yield _equivalence(class_members(family, hypothesis), holds)
        case Op("exists", (members,)) if not holds and (ends := as_range(members)) is not None:
            yield Meaning(instance(term, ends[0]))
        case Op("shatters", (family, points)):
            yield _equivalence(shatters_meaning(family, points), holds)
        case Op("carrier", (Op("iid", (source, size)), sample)):
            yield _equivalence(sample_carrier(source, size, sample), holds)
        case Op("carrier", (Op("uniform", (members, mapping)), outcome)):
            yield _equivalence(uniform_carrier(members, mapping, outcome), holds)
        case Op("vc" | "vc_finite", (family,)):
            yield Meaning(vc_meaning(family))
        case _ if is_use_of(RISK, term):
            target = on(term.children[1].type.args[0], TARGET)
            yield Meaning(at_terms(lemmas.target_risk(), {FIXED: target}))
        case _ if is_use_of(TRAINING_ERROR, term):
            yield Meaning(
                at_terms(lemmas.perfect_fit(), dict(zip((M, S, FIXED), spine(term)[1], strict=True)))
            )
