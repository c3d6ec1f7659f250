"""For each kind of thing: an unknown one, made of parameters, and its term once these are set."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from flint import fmpq

from ....kernel import terms
from ....kernel.build import FALSE, TRUE, conj, eq, ge, gt, le, listed_set, lt
from ....kernel.sorts import BOOL, REAL, Type
from ....kernel.terms import Lam, Num, Op, Term, Var, lam, op, rebuild
from ....kernel.worlds import Distribution
from ....language.model.kinds import SEQUENCE, is_class, is_kind
from ...shapes import is_op
from ..estimates import Unsupported
from .grounding import MOST_CASES, Grounder
from .values import (
    ONE,
    Formula,
    Learner,
    Lookup,
    Row,
    Sample,
    Subset,
    Value,
    Weights,
    calculate,
    every,
    is_finite,
    total,
    whole,
)

# A function of a number is a table, or one of these formulas in up to three parameters.
_u, _a, _b, _c = map(Var, "uabc")
Form = Term
_LINEAR, _QUADRATIC, _GEOMETRIC = _a * _u + _b, _a * _u**2 + _b * _u + _c, _a * _b**_u
_STEP, _ROOT = op("ite", le(_u, _c), _a, _b), _a * op("sqrt", op("abs", _u)) + _b
SEQUENCE_FORMS = (
    *(None, _LINEAR, _GEOMETRIC, _a / (_u + 1) + _b, _STEP, _QUADRATIC),
    *(_GEOMETRIC + _c, _a / _u, _a * Num(-1) ** _u + _b, _ROOT),
)
FUNCTION_FORMS = (
    *(_LINEAR, _QUADRATIC, None, _a * op("abs", _u - _c) + _b, _STEP, _GEOMETRIC),
    *(op("min", op("max", _u, _a), _b), _ROOT, _a * _u**3 + _b * _u),
)


def takes_forms(kind: Type) -> bool:
    """A formula for a function of a vector reads the first entry, and one for a vector gives each entry."""
    return (
        kind.name == "Fun"
        and (kind.args[0] in (REAL, SEQUENCE) or _is_point(kind.args[0]))
        and kind.args[1] in (REAL, SEQUENCE)
    )


def _is_point(kind: Type) -> bool:
    return kind.name == "Pair" and kind.args[0] == REAL


def _entries(dimension: int, vector: Value) -> Sample:
    return Sample(tuple(vector(Num(i + 1)) for i in range(dimension)))


def _first_entry(x: Var) -> Term:
    return x if x.type == REAL else x(1) if x.type == SEQUENCE else op("fst", x)


def _spread(value: Term, kind: Type) -> Term:
    return value if kind == REAL else Lam(REAL, value, "j")


class Unknowns:
    """Makes unknown things. `conditions` are what their parameters must satisfy."""

    def __init__(self, grounder: Grounder, has_labels: bool) -> None:
        self.grounder, self._has_labels = grounder, has_labels
        self.parameters: list[Var] = []
        self.conditions: list[Term] = []
        self.tables: list[Lookup] = []

    def parameter(self, kind: Type = REAL) -> Var:
        # No name that a claim can use has a space in it.
        self.parameters.append(Var(f"parameter {len(self.parameters)}", kind))
        return self.parameters[-1]

    def increasing(self, count: int) -> list[Term]:
        numbers: list[Term] = [self.parameter() for _ in range(count)]
        self.conditions += map(lt, numbers, numbers[1:])
        return numbers

    def new(self, kind: Type, form: Form | None = None, variable: str = "u") -> Value:
        grounder = self.grounder
        if kind in (REAL, BOOL):
            return self.parameter(kind)
        if kind.is_variable:
            point, *others = grounder.universe(kind)
            for other in others:
                point = op("ite", self.parameter(BOOL), other, point)
            return point
        if kind.name == "Pair":
            return tuple(map(self.new, kind.args))
        if kind.name == "Dist":
            return self._distribution(kind.args[0])
        domain, result = kind.args
        equal = partial(grounder.equal, domain)
        if domain.is_variable:
            return Row(tuple(self.new(result) for _ in grounder.universe(domain)))
        if is_class(kind) and is_finite(kind) and 2 ** len(points := grounder.numbers) > MOST_CASES:
            singletons = (Row(tuple(TRUE if x is point else FALSE for x in points)) for point in points)
            return Subset(tuple((row, TRUE) for row in singletons), equal)
        if result == BOOL:
            return Subset(tuple((x, self.parameter(BOOL)) for x in grounder.universe(domain)), equal)
        if is_kind("learners", kind):
            sample, hypothesis = result.args
            return Learner(self._table(partial(self._same_draws, sample.args[1]), hypothesis, False))
        if form is not None:
            x = Var(variable, domain)
            named: dict[Var, Term] = {_u: _first_entry(x), **{p: self.parameter() for p in (_a, _b, _c)}}
            return Formula(lam(x, _spread(terms.replace(form, named), result)), grounder.value)
        table = self._table(equal, result, is_finite(domain))
        table.as_key = (
            partial(_entries, grounder.dimension)
            if domain == SEQUENCE and grounder.dimension
            else table.as_key
        )
        return table

    def _table(self, equal: Callable[[Value, Value], Term], result: Type, is_listed: bool) -> Lookup:
        def new_entry() -> Value | None:
            return self.new(result) if is_listed or self.grounder.probes is None else None

        self.tables.append(Lookup(equal, new_entry, self.new(result)))
        return self.tables[-1]

    def _same_draws(self, example: Type, a: tuple[Value, ...], b: tuple[Value, ...]) -> Term:
        return every(map(partial(self.grounder.equal, example), a, b)) if len(a) == len(b) else FALSE

    def point_mass(self, outcome: Type) -> Weights:
        return Weights(((self.grounder.universe(outcome)[0], ONE, TRUE),))

    def _distribution(self, outcome: Type) -> Weights:
        keeps_all = self._has_labels or outcome.args[1:] != (BOOL,)
        atoms = [z for z in self.grounder.universe(outcome) if keeps_all or z[1] == FALSE]
        weights: list[Term] = []
        for _ in atoms[1:]:
            weights.append(self.parameter())
            self.conditions += (ge(weights[-1], 0), le(total(weights), 1))
        weights.insert(0, calculate("sub", ONE, total(weights)))
        pairs = zip(atoms, weights, strict=True)
        return Weights(tuple((z, w, TRUE if w == ONE else gt(w, 0)) for z, w in pairs))


def settled(value: Value, at: Callable[[Term], Term]) -> Value:
    """The thing with its parameters set, and without the entries that then say nothing."""
    again = partial(settled, at=at)
    match value:
        case Term():
            return at(value)
        case tuple():
            return tuple(map(again, value))
        case Row(entries) | Sample(entries):
            return type(value)(again(entries))
        case Subset(flags):
            return replace(value, flags=tuple((again(x), TRUE) for x, flag in flags if at(flag) == TRUE))
        case Formula(term):
            return replace(value, term=tidied(terms.replace(term, {p: at(p) for p in term.free})))
        case Weights(outcomes):
            return Weights(tuple(again(outcome) for outcome in outcomes if at(outcome[2]) == TRUE))
        case Learner(table):
            table = again(table)
            if table.entries and not table.uses_default:
                table.default = Counter(table.entries.values()).most_common(1)[0][0]
            table.entries = {key: entry for key, entry in table.entries.items() if entry != table.default}
            return Learner(table)
        case Lookup():
            known = {again(key): again(entry) for key, entry in value.entries.items()}
            return replace(value, entries=known, default=again(value.default))
    raise Unsupported


def tidied(term: Term) -> Term:
    """`u - 2` for `u + (-2)`, and `-u` for `(-1)*u`."""
    term = rebuild(term, tuple(map(tidied, term.children)))
    match (
        term := calculate(term.name, *term.args) if is_op(term, "add", "sub", "mul", "div", "pow") else term
    ):
        case Op("mul", (Num(-1), rest)):
            return -rest
        case Op("add" | "sub" as name, (left, right)) if (opposite := _opposite(right)) is not None:
            return op("sub" if name == "add" else "add", left, opposite)
    return term


def _opposite(term: Term) -> Term | None:
    """Of a term that starts with a minus sign."""
    if isinstance(term, Num):
        return Num(-term.value) if term.value < 0 else None
    if is_op(term, "mul") and (factor := _opposite(term.args[0])) is not None:
        return factor * term.args[1]
    return term.args[0] if is_op(term, "neg") else None


def point_variable(index: int, kind: Type) -> Var:
    return Var(f"point {index}", kind)


def as_term(value: Value, kind: Type, depth: int = 0) -> Term:
    """A settled thing as a term. Points are variables, to which the world gives their values."""
    if isinstance(value, Term):
        return point_variable(whole(value), kind) if kind.is_variable else value
    if isinstance(value, Formula):
        return value.term
    if kind.name == "Dist":
        raise Unsupported
    domain, result = kind.args
    inner = partial(as_term, depth=depth + 1)
    x = Var("x" + "'" * depth, domain)
    match value:
        case (first, second):
            return op("pair", inner(first, domain), inner(second, result))
        case Row(entries) if result == BOOL:
            return listed_set(domain, [point_variable(i, domain) for i, y in enumerate(entries) if y == TRUE])
        case Subset(flags):
            return listed_set(domain, [inner(member, domain) for member, _ in flags])
        case Row((*entries, last)):
            cases = [(eq(x, point_variable(i, domain)), inner(y, result)) for i, y in enumerate(entries)]
            return lam(x, _by_cases(cases, inner(last, result)))
        case Learner(table):
            sample, hypothesis = Var("S", result.args[0]), result.args[1]
            cases = []
            for draws, entry in table.entries.items():
                same = (eq(sample(i + 1), inner(z, sample.type.args[1])) for i, z in enumerate(draws))
                cases.append((conj(eq(x, len(draws)), *same), inner(entry, hypothesis)))
            return lam(x, lam(sample, _by_cases(cases, inner(table.default, hypothesis))))
    cases = [(_is_key(x, key, depth), inner(entry, result)) for key, entry in value.entries.items()]
    default = inner(value.default, result)
    if result != SEQUENCE:
        return lam(x, _by_cases(cases, default))
    # A choice between numbers is easier to reason about than one between sequences.
    place = Var(f"{x.name}'")
    return lam(x, lam(place, _by_cases([(key, entry(place)) for key, entry in cases], default(place))))


def _is_key(x: Var, key: Value, depth: int) -> Term:
    if isinstance(key, Sample):
        return conj(*(eq(x(place), entry) for place, entry in enumerate(key.draws, 1)))
    return eq(x, as_term(key, x.type, depth + 1))


def _by_cases(cases: list[tuple[Term, Term]], otherwise: Term) -> Term:
    term = otherwise
    for condition, entry in reversed(cases):
        term = term if entry == otherwise else op("ite", condition, entry, term)
    return term


def as_distribution(value: Weights, outcome: Type) -> Distribution:
    return Distribution(tuple((_exact(z, outcome), _exact(weight, REAL)) for z, weight, _ in value.outcomes))


def _exact(value: Value, kind: Type) -> Any:
    if kind.name == "Pair":
        return tuple(map(_exact, value, kind.args))
    if kind == BOOL:
        return value == TRUE
    if not isinstance(value, Num):
        raise Unsupported
    return whole(value) if kind.is_variable else fmpq(*value.value.as_integer_ratio())
