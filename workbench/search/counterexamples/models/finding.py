"""Going through the plans until the kernel confirms a counterexample."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any, NamedTuple

from ....kernel.arithmetic import Undecided
from ....kernel.build import (
    FALSE,
    TRUE,
    anything,
    as_listed_set,
    conjuncts,
    disj,
    eq,
    forall,
    le,
    ne,
    variables,
)
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.statement import Statement
from ....kernel.terms import App, Lit, Num, Op, Term, Var, lam, op, replace, subterms
from ....kernel.verdict import Refuted
from ....kernel.worlds import World
from ....language.model.kinds import SEQUENCE, is_kind, is_named_as_function
from ....language.model.sequences import as_recursion
from ....language.model.setting import (
    BEST,
    LEARNER,
    POINT,
    H,
    M,
    S,
    is_given,
    on,
    point_of,
    risk,
    training_error,
)
from ....language.model.standard_definitions import says_measurable
from ....language.model.vectors import use_of
from ....runtime.budget import Budget, Exhausted
from ...facts import Prove
from ...shapes import is_numeric, is_op, says_nothing, uses
from ..confirming import Confirmer
from ..estimates import Unsupported
from ..numbers import refute
from ..opening import open_failure
from ..proposals import Effort
from .grounding import Grounder, Unbounded
from .long_runs import long_runs
from .plans import MOST_POINTS, Plan, is_unbounded, plans, plans_with_tables, unfolded
from .solving import Solution, solutions
from .unknowns import Unknowns, as_distribution, as_term, point_variable, settled
from .values import ONE, ZERO, Value, Weights, whole


class _Pass(NamedTuple):
    plans: int
    effort: Effort  # of the search on numbers, for each plan
    work: int  # in the grounder's units
    rounds: int = 0  # of a walk, which then takes the place of the search on numbers


_PASSES = {
    "quick": (_Pass(12, "quick", 6000),),
    "medium": (_Pass(40, "quick", 18_000), _Pass(4, "medium", 10_000)),
    "full": (_Pass(80, "quick", 28_000), _Pass(8, "medium", 25_000)),
}
# Short of a full search, the walk takes its work from the other passes: true claims go through these too.
_WITH_A_WALK = {
    "quick": (_Pass(10, "quick", 7000, 20), _Pass(1, "quick", 1000)),
    "medium": (_Pass(24, "quick", 16_000, 35), _Pass(12, "quick", 8000)),
    "full": (_Pass(40, "quick", 25_000, 50), *_PASSES["full"]),
}
_LONG_RUN_WORK = {"medium": 15_000, "full": 60_000}
_PROOFS = {"quick": 2, "medium": 5, "full": 8}
_FILLED_IN = (LEARNER.name, BEST.name)
_LARGEST_SHARE = 0.6  # of the work that is left, for one plan


class Run(NamedTuple):
    """A sequence that `iterate` defines, and its indices up to the last that matters."""

    name: Var
    definition: Term
    indices: range


class Model(NamedTuple):
    refuted: Refuted
    things: dict[Var, Value]
    points: int
    ranges: dict[Var, Term]  # as declared: a space of vectors, or the functions from one set to another
    tables: Collection[Var]  # of which only the entries matter, though the default keeps to a declared range
    runs: list[Run]


def find_model(
    statement: Statement, original: Statement, effort: Effort, prove: Prove, to_show: bool = True
) -> Model | None:
    """`statement` has its definitions written out. `prove` gets what cannot be evaluated."""
    confirm = Confirmer(statement, open_failure(statement), _PROOFS[effort], prove)
    finder = _Finder(statement, original, confirm, to_show)
    has_run = bool(uses(["rec"], *statement.parts, under_binders=True))
    walks = has_run or (effort == "full" and bool(finder.dimensions))
    work = _LONG_RUN_WORK.get(effort, 0) if has_run else 0
    if work and (found := finder.after_many_steps(Budget(work))) is not None:
        return found
    for stage in (_WITH_A_WALK if walks else _PASSES)[effort]:
        budget = Budget(stage.work)
        for plan in islice(finder.plans(stage), stage.plans):
            if budget.left <= 0 or confirm.proofs <= 0:
                break
            with suppress(Unsupported, Undecided, Exhausted, RecursionError):
                if (found := finder.attempt(plan, stage, budget.share(_LARGEST_SHARE))) is not None:
                    return found
    return None


class _Finder:
    def __init__(self, statement: Statement, original: Statement, confirm: Confirmer, to_show: bool) -> None:
        self._confirm, self._to_show = confirm, to_show
        # erm and best are costly to solve for. Where nothing speaks of them, they are filled in.
        opened = [
            part
            for part in confirm.opened.parts
            if not says_measurable(part) or part is confirm.opened.parts[-1]
        ]
        spoken_of = {v for part in opened if not is_given(part) for v in part.free}
        self._idle = {v for part in opened for v in part.free if v.name in _FILLED_IN and v not in spoken_of}
        opened = [part for part in opened if self._idle.isdisjoint(part.free)]
        # What `iterate` defines is not searched for, but run.
        self._run: dict[Var, Term] = {}
        for recursion in filter(None, map(as_recursion, opened)):
            self._run |= {
                v: replace(unfolded(value), self._run) for v, value in recursion.definitions.items()
            }
        written = (replace(unfolded(part), self._run) for part in opened if as_recursion(part) is None)
        self.parts = [
            part for formula in written for part in conjuncts(formula) if not says_nothing(part)
        ] or [TRUE]
        found = [use_of(part) for part in subterms(*original.parts)]
        self.dimensions = [
            arguments[0]
            for name, arguments in found
            if name in ("space", "vectors") and arguments and not arguments[0].loose
        ]
        self._ranges = {
            part.argument: part.function
            for part in subterms(*open_failure(original).parts, under_binders=False)
            if isinstance(part, App) and isinstance(part.argument, Var) and part.type == BOOL
            if use_of(part)[0] in ("space", "vectors", "maps")
        }
        self.vectors = {v for v, within in self._ranges.items() if use_of(within)[0] == "space"}
        # A sequence that is declared with a range needs no formula, unless more is said of all its members.
        general = [unfolded(part) for part in original.parts if use_of(part)[0] != "maps"]
        self._tables = (self._ranges.keys() - self.vectors).difference(
            v
            for part in general
            for term in ([] if as_recursion(part) else subterms(part))
            if is_unbounded(term)
            for v in replace(term, self._run).free
        )
        witnesses = (variable for _, variable in confirm.opened.witnesses)
        self._variables = [
            v for v in variables([*statement.parts, *witnesses]) if v not in (*self._idle, *self._run)
        ]
        self._used = {variable for part in self.parts for variable in part.free}
        terms = list(subterms(*self.parts))
        self._kinds = sorted({leaf for term in terms for leaf in _type_variables(term.type)})
        self._has_labels = any(_reads_labels(term) for term in terms)
        self._probes: list[Term] = []  # where a quantifier was found to fail

    def plans(self, stage: _Pass) -> Iterator[Plan]:
        if not stage.rounds:
            return plans(self.parts, self.vectors, self.dimensions)
        return plans_with_tables(self.parts, self.vectors | self._tables, self.dimensions)

    def after_many_steps(self, budget: Budget) -> Model | None:
        if any(variable.type != REAL for variable in self._variables):
            return None
        with suppress(Unsupported, Undecided, RecursionError):
            for solution, reached in long_runs(self.parts, budget):
                unknowns = Unknowns(Grounder([ONE], Budget(), solution), has_labels=False)
                unknowns.grounder.reached = reached
                if (
                    found := self._confirmed({v: v for v in self._variables}, solution, unknowns)
                ) is not None:
                    return found
        return None

    def attempt(self, plan: Plan, stage: _Pass, budget: Budget) -> Model | None:
        for _ in range(3):
            known = len(self._probes)
            grounder = Grounder([Num(n + 1) for n in range(plan.points)], budget, plan.sizes)
            grounder.dimension = max((whole(grounder.value(size)) for size in self.dimensions), default=0)
            grounder.is_brief = bool(stage.rounds)
            unknowns = Unknowns(grounder, self._has_labels)
            if plan.moves_numbers:
                grounder.numbers = unknowns.increasing(plan.points)
            things = {v: self._thing(v, plan, unknowns) for v in self._variables}
            grounder.known.update(things.items())
            grounder.vectors = [things[v] for v in self._variables if v in self.vectors]
            parts = [part for formula in self._ground(unknowns) for part in conjuncts(formula)]
            if FALSE in parts:
                return None
            parts = [*unknowns.conditions, *parts] or [TRUE]
            for solution in solutions(parts, stage.effort, budget, self._to_show, stage.rounds):
                if (found := self._confirmed(things, solution, unknowns)) is not None:
                    return found
            if len(self._probes) == known:
                break
        return None

    def _thing(self, variable: Var, plan: Plan, unknowns: Unknowns) -> Value:
        if variable.type == REAL:
            return plan.sizes.get(variable, variable)
        if variable.type.name == "Dist" and variable not in self._used:
            return unknowns.point_mass(variable.type.args[0])
        taken = {other.name for other in self._variables}
        letters = "utsz" if is_named_as_function(variable) else "ijkl"
        letters = "uvxz" if variable.type.args[:1] == (SEQUENCE,) else letters
        name = next((letter for letter in letters if letter not in taken), f"{letters[0]}_0")
        return unknowns.new(variable.type, plan.forms.get(variable), name)

    def _ground(self, unknowns: Unknowns) -> list[Term]:
        """Tables get their entries first. A part that cannot be written out is left to the proof."""
        grounder, found = unknowns.grounder, dict[Term, Term]()
        for _ in range(2):
            for part in sorted(self.parts, key=lambda part: part.size):
                try:
                    found[part] = TRUE if _is_asymptotic(part) else grounder.value(part)
                except Unbounded:
                    continue
                except Unsupported:
                    is_conclusion = part is self.parts[-1] and not any(
                        isinstance(t, Lit) for t in subterms(part)
                    )
                    if is_conclusion or (is_op(part, "eq") and part.args[0].type.name == "Fun"):
                        raise
                    found[part] = TRUE
                if found[part] == FALSE:
                    return [FALSE]
            keys = (key for table in unknowns.tables for key in table.entries if isinstance(key, Term))
            own = grounder.numbers if len(grounder.numbers) > 1 or grounder.numbers[0].free else ()
            grounder.probes = list(dict.fromkeys([*self._probes, *keys, *own]))
        return [found[part] for part in self.parts]

    def _confirmed(self, things: dict[Var, Value], solution: Solution, unknowns: Unknowns) -> Model | None:
        unset: Solution = {p: FALSE if p.type == BOOL else ZERO for p in unknowns.parameters}
        unset |= {variable: ONE for variable in self._variables if variable.type == REAL}
        at = Grounder((), Budget(), unset | solution).value
        things = {variable: settled(thing, at) for variable, thing in things.items()}
        count = len(unknowns.grounder.numbers)
        values: dict[Var, Any] = {point_variable(i, kind): i for kind in self._kinds for i in range(count)}
        terms: dict[Var, Term] = {}
        for variable, thing in things.items():
            if isinstance(thing, Weights):
                values[variable] = as_distribution(thing, variable.type.args[0])
            else:
                terms[variable] = as_term(thing, variable.type)
        terms |= {variable: _minimiser(variable, terms) for variable in self._idle}
        terms |= {variable: replace(value, terms) for variable, value in self._run.items()}
        if self._fails_somewhere(terms):
            return None
        world = World(values, count if self._kinds else 0, unknowns.grounder.is_ordered)
        refuted = self._confirm(
            terms,
            world,
            [fact for kind in self._kinds for fact in _points(kind, count) if count <= MOST_POINTS],
        )
        if refuted is None:
            return None
        runs = list(self._runs(unknowns.grounder)) if self._to_show else []
        return Model(refuted, things, count, self._ranges, self._tables, runs)

    def _runs(self, grounder: Grounder) -> Iterator[Run]:
        for name, definition in self._run.items():
            first, _, step, _ = uses(["rec"], definition(Var("the index")))[0].args
            if step in grounder.reached:
                yield Run(name, definition, range(whole(grounder.value(first)), grounder.reached[step] + 1))

    def _fails_somewhere(self, terms: dict[Var, Term]) -> bool:
        """Whether a part about all numbers fails at one that was not probed. That becomes a probe."""
        for part in (replace(part, terms) for part in self.parts if any(map(is_unbounded, subterms(part)))):
            if _is_asymptotic(part):
                continue
            if not part.free and (refuted := refute(Statement((), part), "quick", to_show=False)):
                self._probes[:0] = [x for x in refuted.terms.values() if x not in self._probes]
                return True
        return False


def _minimiser(variable: Var, terms: dict[Var, Term]) -> Term:
    """The first member of the class with the least risk, for `best`, or training error, for `erm`."""
    point = point_of(variable.type) or POINT
    h, family, is_best = Var("h", on(point, BEST).type), on(point, H), variable.name == BEST.name
    score = lam(h, on(point, (risk if is_best else training_error)(Var("h", BEST.type))))
    *others, chosen = as_listed_set(replace(family, terms)) or [anything(h.type)]
    for member in reversed(others):
        chosen = op("ite", le(score(member), op("least", replace(family, terms), score)), member, chosen)
    return chosen if is_best else lam(M, lam(Var(S.name, on(point, S).type), chosen))


def _is_asymptotic(part: Term) -> bool:
    """Whether it says of plain numbers that for each there is another, which may be beyond any probe."""
    return (
        is_numeric(part)
        and len({term.name for term in subterms(part) if isinstance(term, Op) and is_unbounded(term)}) > 1
    )


def _points(kind: Type, count: int) -> Iterator[Term]:
    """That these are different, and are all there is."""
    points, x = [point_variable(index, kind) for index in range(count)], Var("x", kind)
    yield from (ne(a, b) for a, b in combinations(points, 2))
    yield forall(x, disj(*(eq(x, point) for point in points)))


def _type_variables(kind: Type) -> set[Type]:
    return {kind} if kind.is_variable else set().union(*map(_type_variables, kind.args))


def _reads_labels(term: Term) -> bool:
    match term:
        case Op("snd") if term.type == BOOL:
            return True
        case Op("eq" | "ne", (left, _)):
            return left.type.name == "Pair" and left.type.args[1] == BOOL
    return isinstance(term, Var) and is_kind("learners", term.type)
