"""A statement made ready for the search, and the sizes and forms that are tried for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from operator import add
from typing import NamedTuple

from ....kernel.build import (
    TRUE,
    conjuncts,
    eq,
    indicator,
    integer_range,
    is_integer,
    open_function,
    range_ends,
    rational,
    variables,
)
from ....kernel.evaluate import decide
from ....kernel.sorts import BOOL, REAL, Type, function_type
from ....kernel.statement import Statement
from ....kernel.terms import App, Bound, Lam, Num, Op, Term, Var, lam, op, replace, subterms
from ....kernel.worlds import World
from ....language.model.kinds import SEQUENCE, is_named_as_function
from ....language.model.sequences import as_series
from ....language.model.setting import (
    BEST,
    EXAMPLE,
    HYPOTHESIS,
    IS_BEST,
    IS_ERM_RULE,
    IS_LOSS_BEST,
    IS_LOSS_ERM_RULE,
    LEARNER,
    LOSS,
    POINT,
    SAMPLE,
    TARGET_LABELS,
    ZERO_ONE,
    D,
    H,
    M,
    S,
)
from ....language.model.vectors import dimensions_in
from ...shapes import is_op, uses
from ..models.plans import is_unbounded, unfolded
from ..opening import open_failure
from .recognising import OF_MEASURE


def _true_of_all(kind: Type) -> Term:
    return TRUE if kind == BOOL else Lam(kind.args[0], _true_of_all(kind.args[1]), "x")


# The first member of a class with the least score. No name that a claim can use has a space in it.
FIRST_LEAST = Var("first least", function_type(H.type, function_type(HYPOTHESIS, REAL), HYPOTHESIS))
ALL_ROWS = Var("all rows", H.type)
LONGEST_TABLE = 12  # a longer sequence is constant

_BY_CONSTRUCTION = {
    part
    for whole in (IS_ERM_RULE, IS_LOSS_ERM_RULE, IS_BEST, IS_LOSS_BEST, TARGET_LABELS)
    for part in conjuncts(unfolded(whole))
}
_OF_ANY_WORLD = {name: _true_of_all(name.type) for name in OF_MEASURE}
_LADDER = (1, 2, 3, 4, 6, 10, 30, 100, 5, 1000, 300, 20, 8, 50)
# How many outcomes a distribution has, and how many members a class or a set; with the cost of each.
_WITHOUT_SETS = {(2, 1): 0.0, (3, 1): 1.2, (4, 1): 3.0, (5, 1): 4.5, (8, 1): 6.0}
_WITH_SETS = {(2, 2): 0.0, (2, 1): -0.1, (3, 3): 1.4, (2, 4): 2.2, (3, 2): 2.6, (4, 4): 2.8, (3, 8): 3.5}
_WITH_SETS |= {(2, 3): 3.8, (6, 6): 4.0, (4, 16): 4.6, (10, 10): 5.0, (5, 32): 6.5}
_u, _h, _i = Var("u"), Var("h", HYPOTHESIS), Var("i")
_a, _b, _c = map(Var, "abc")
_FORMULAS = (
    _a * _u + _b,
    op("ite", op("le", _u, _c), _a, _b),
    _a * _u**2 + _b * _u,
    _a * op("abs", _u - _c) + _b,
)
_RULES = ("least training error", "first example", "least total score", "greatest training error")
FAMILY = function_type(REAL, LEARNER.type)
LEARNERS = (LEARNER.type, FAMILY, function_type(SEQUENCE, LEARNER.type))  # the last ignores its index


@dataclass(frozen=True)
class Plan:
    sizes: tuple[tuple[Var, int], ...]
    atoms: int
    rows: int
    form: int  # of each function of numbers, and of each learner
    is_alike: bool  # whether sequences are constant

    def includes(self, other: Plan) -> bool:
        mine, others = ((*dict(p.sizes).values(), p.atoms, p.rows, not p.is_alike) for p in (self, other))
        return self.form == other.form and all(a >= b for a, b in zip(mine, others, strict=True))


class Limit(NamedTuple):
    """What an assumption says of all the numbers at one path in a variable."""

    path: tuple[object, ...]  # the variable, then "fst" or "snd" for each pair on the way
    relation: str  # "ge", "gt", "le", "lt" or "int"
    end: Term


class Problem:
    def __init__(self, statement: Statement, original: Statement, fixed: Mapping[Var, Term]) -> None:
        """`statement` has the defined names of the `original` written out. Some numbers may be `fixed`."""
        self.statement, self.original, self.opened = statement, original, open_failure(statement)
        denial = open_failure(Statement((), statement.conclusion), avoid=statement.assumptions)
        count = len(denial.parts) if denial.parts != (TRUE,) else 0
        parts = [unfolded(replace(part, _OF_ANY_WORLD)) for part in self.opened.parts]
        self.variables = variables([*statement.parts, *(x for _, x in self.opened.witnesses)])
        self.is_realizable = TARGET_LABELS in statement.assumptions
        given, aims = parts[: len(parts) - count], parts[len(parts) - count :]
        given += aims[:-1]
        given = [p for whole in given for p in conjuncts(whole) if p not in _BY_CONSTRUCTION and _matters(p)]
        self.dimensions = dimensions_in(*original.parts)
        self.ends = [*self.dimensions, *(end for term in subterms(*parts) for end in _ends(term))]
        counted = {v for end in self.ends for v in end.free}
        self.sizes = [v for v in self.variables if v in counted and is_integer(v) in given]
        self.defined: dict[Var, Term] = {}
        self._fixed = {v: int(rational(x) or 0) for v, x in fixed.items() if v in self.sizes}
        given[:0] = (eq(v, x) for v, x in fixed.items() if v not in self.sizes)
        *self.given, self.aim = self._without_equations([*given, aims[-1] if aims else TRUE])
        # The outcome of which a step speaks, with its distribution; or a member, with its set of vectors.
        self.outcomes = {
            x: part.children[0]
            for part in self.given
            if is_op(part, "carrier") or (isinstance(part, App) and part.argument.type.is_concrete)
            if isinstance(x := part.children[1], Var)
        }
        self.needs_proof = any(map(is_unbounded, subterms(*(p for p in self.given if not _is_range(p)))))
        is_plain = not (self.needs_proof or self.opened.witnesses)
        self.is_evaluated = is_plain and _OF_ANY_WORLD.keys().isdisjoint(subterms(*statement.parts))
        telling = (self.aim, *self.defined.values(), *(part for part in self.given if not _is_range(part)))
        self.relevant = {v for part in (self.given if self.aim == TRUE else telling) for v in part.free}
        over = (part.args[0] for part in uses(("inf", "least", "card"), self.aim, under_binders=True))
        self._chooses = any(members.type.args[0] != REAL for members in over) or any(
            v.type in LEARNERS for v in self.aim.free
        )
        self._in_series = {v for part in uses(["inf"], *parts) if as_series(part) for v in part.free}
        throughout = (p for p in self.given if _is_range(p) and not uses(["int"], p, under_binders=True))
        self._bounded_throughout = {v for part in throughout for v in part.free}  # at negative numbers too
        self._padded = dict(filter(None, map(_padded, self.given)))
        self.spoken_of = {v for part in (*self.given, self.aim, *self.defined.values()) for v in part.free}

    def _without_equations(self, parts: list[Term]) -> list[Term]:
        """An assumption `v = t` is met by putting t for v."""
        for index, part in enumerate(parts[:-1]):
            if is_op(part, "eq") and part.args[0].type == REAL:
                for v, value in (part.args, part.args[::-1]):
                    if isinstance(v, Var) and v not in self.sizes and v not in value.free:
                        self.defined = {x: replace(t, {v: value}) for x, t in self.defined.items()}
                        self.defined[v] = value
                        rest = parts[:index] + parts[index + 1 :]
                        return self._without_equations([replace(other, {v: value}) for other in rest])
        return parts

    @property
    def has_forms(self) -> bool:
        return any(map(self._takes_form, self.spoken_of))

    def plans(self) -> list[Plan]:
        kinds = [v.type for v in self.variables]
        has_sets = any(_holds(kind, HYPOTHESIS) or _is_set(kind) for kind in kinds)
        worlds = dict(_WITH_SETS if has_sets else _WITHOUT_SETS)
        if D in self.variables and uses(["coin"], self.aim, under_binders=True):
            worlds[1, 2] = 0.5  # the signs of a sample of one example over and over need no order
        if self._fixed:
            worlds = {(1, 1): -1, **worlds}
        if has_sets and uses(["card"], *self.given):
            worlds |= {(2, n): 1.5 for n in _named(self.given) if n <= 40 and (2, n) not in worlds}
        if not any(_holds(kind, None) for kind in kinds):
            worlds = {(2, rows): cost / 2 for (_, rows), cost in reversed(worlds.items())}
        forms = range(len(_RULES) if self.has_forms else 1)
        has_tables = any(_has_table(v.type) and not self._takes_form(v) for v in self.spoken_of)
        found = []
        for (rank, sizes), (world, cost), form in product(self._sizes(), worlds.items(), forms):
            longest = max((n for _, n in sizes), default=1)
            cost += 0.4 * rank + 0.7 * form + 0.2 * rank * (world[0] - 2)
            if world == (1, 2):
                cost = 0.5 + 0.3 * abs(rank - 6) + form
            if world == (2, 1) and self._chooses:
                cost += 0.8 * (rank + form)
            if longest <= LONGEST_TABLE:
                found.append((cost + 0.2 * rank * has_tables, Plan(sizes, *world, form, False)))
            if longest > LONGEST_TABLE or (has_tables and longest > 1):
                found.append((cost, Plan(sizes, *world, form, True)))
        return [plan for _, plan in sorted(found, key=lambda entry: entry[0])]

    def _sizes(self) -> list[tuple[float, tuple[tuple[Var, int], ...]]]:
        own = [part for part in self.given if part.free and part.free <= set(self.sizes)]
        ladder = (*_LADDER[:4], *_named(own), *_LADDER[4:], 0)

        def holds(sizes: dict[Var, int]) -> bool:
            return all(_holds_at(p, tuple(sizes.items())) for p in own if p.free <= sizes.keys())

        options = [[n for n in dict.fromkeys(ladder) if holds({v: n})] for v in self.sizes]
        options = [
            [self._fixed[v]] if v in self._fixed else o for v, o in zip(self.sizes, options, strict=True)
        ]
        if not all(options):
            return []
        costs: dict[tuple[int, ...], float] = {}
        for ranks in product(range(3), repeat=len(options)) if len(options) < 4 else ():
            costs[ranks] = max(ranks, default=0) + 0.8
        for rank, which in product(range(len(ladder)), range(len(options))):
            costs[tuple(rank * (index == which) for index in range(len(options)))] = rank + 0.6
            costs[(rank,) * len(options)] = rank
        found: dict[tuple[int, ...], float] = {}
        for ranks, cost in sorted(costs.items(), key=lambda entry: entry[1]):
            sizes = tuple(each[min(rank, len(each) - 1)] for each, rank in zip(options, ranks, strict=True))
            found.setdefault(sizes, min(cost, 2.5) if 0 in sizes and max(sizes) < 2 else cost)
        named = ((cost, tuple(zip(self.sizes, sizes, strict=True))) for sizes, cost in found.items())
        admitted = [(cost, sizes) for cost, sizes in named if holds(dict(sizes))]
        return [(cost - admitted[0][0], sizes) for cost, sizes in admitted]

    def _takes_form(self, variable: Var) -> bool:
        if variable.type == SEQUENCE and variable in self._in_series:
            return True
        return variable != LEARNER and variable not in self.outcomes and _form(variable, 0, 1) is not None

    def formulas(self, plan: Plan) -> dict[Var, Term]:
        """The variables that the plan settles, as terms in further ones."""
        sizes: dict[Var, Term] = {v: Num(n) for v, n in plan.sizes}
        loss = LOSS if LOSS in self.variables else ZERO_ONE.body
        z = Var("z", EXAMPLE)
        found: dict[Var, Term] = {
            LEARNER: lam(M, lam(S, FIRST_LEAST(H, lam(_h, _over_sample(loss(_h, S(_i))))))),
            BEST: FIRST_LEAST(H, lam(_h, op("mean", D, lam(z, loss(_h, z))))),
        }
        for variable in self.variables:
            form = _form(variable, plan.form, self.dimension(plan)) if self._takes_form(variable) else None
            if variable.type == SEQUENCE and variable in self._in_series:
                power = op("abs", _i) if variable in self._bounded_throughout else _i
                form = lam(_i, Var(f"{variable.name} a") * Num(Fraction(1, 2 + plan.form)) ** power)
            if (form := self._padded.get(variable, form)) is not None:
                found[variable] = replace(form, {LOSS: loss, **sizes})
        return {v: term for v, term in found.items() if v in self.variables} | sizes

    def dimension(self, plan: Plan) -> int:
        return next((int(n) for n in _at(self.dimensions, plan)), self.places(plan)[-1])

    def places(self, plan: Plan) -> range:
        ends = [int(end) for end in _at(self.ends, plan) if -3 < end <= 10 * max(_LADDER)]
        return range(min([1, *ends]), max([1, *ends]) + 1)


def rule_of(learner: Var, form: int) -> str:
    """What it chooses by. The members of a family must be able to differ."""
    return _RULES[1 + form % 2 if learner.type == FAMILY else form]


def marks_of(function: Var) -> Var:
    """A function of a sample counts the examples at whose points this is positive."""
    return Var(f"{function.name} marks", function_type(POINT, REAL))


def count_of_marks(function: Var, points: Term, length: int) -> Term:
    """So does a function of a sequence of points."""
    marks = (marks_of(function)(points(i + 1)) for i in range(max(1, min(length, LONGEST_TABLE))))
    return reduce(add, (indicator(op("gt", mark, 0)) for mark in marks))


def scores_of(learner: Var) -> Var:
    """The table by which a learner chooses. A family of learners has one for each member."""
    table = function_type(HYPOTHESIS, POINT, REAL)
    return Var(f"{learner.name} score", function_type(REAL, table) if learner.type == FAMILY else table)


def _form(variable: Var, form: int, dimension: int) -> Term | None:
    kind, j = variable.type, Var("j")
    if kind in LEARNERS:
        j = Var("j", kind.args[0])
        table = scores_of(variable)(*[j] * (kind == FAMILY))(_h)
        score = {
            "least training error": _over_sample(LOSS(_h, S(_i))),
            "greatest training error": -_over_sample(LOSS(_h, S(_i))),
            "first example": table(op("fst", S(1))),
            "least total score": _over_sample(table(op("fst", S(_i)))),
        }[rule_of(variable, form)]
        learner = lam(M, lam(S, FIRST_LEAST(ALL_ROWS, lam(_h, score))))
        return learner if kind == LEARNER.type else lam(j, learner)
    is_family = kind == function_type(REAL, SEQUENCE) and is_named_as_function(variable)
    kind = kind.args[1] if is_family else kind
    if kind.name != "Fun" or kind.args[1] != REAL:
        return None
    x = Var("u", kind.args[0])
    if x.type == SEQUENCE:
        entries = [x(i + 1) for i in range(max(1, min(dimension, LONGEST_TABLE)))]
        # First of all, one that no single entry can change by much.
        argument = reduce(add, entries if form else (op("min", op("max", entry, 0), 1) for entry in entries))
        form = max(0, form - 1)
    elif x.type == SAMPLE:
        x = Var("T", SAMPLE)
        argument = _over_sample(indicator(op("gt", marks_of(variable)(op("fst", x(_i))), 0)))
    elif x.type == function_type(REAL, POINT):
        argument = count_of_marks(variable, x, dimension)
    elif x.type.name == "Pair" and x.type.args[0] == REAL:
        argument = op("fst", x)
    elif x.type == REAL and is_named_as_function(variable):
        argument = x
    else:
        return None
    named = {p: Var(f"{variable.name} {p.name}") for p in (_a, _b, _c)}
    function = lam(x, replace(_FORMULAS[form], {_u: argument, **named}))
    return lam(j, function) if is_family else function


def _padded(formula: Term) -> tuple[Var, Term] | None:
    """For a sequence that is prescribed wherever a condition fails: one that is constant elsewhere."""
    match formula:
        case Op(
            "forall", (Lam(_, Op("ite", (condition, _, Op("eq", (App(Var() as v, Bound(0)), filler))))),)
        ):
            if v.type == SEQUENCE and v not in condition.free | filler.free:
                return v, Lam(REAL, op("ite", condition, Var(f"{v.name} a"), filler), "i")
    return None


def _over_sample(summand: Term) -> Term:
    return op("sum", integer_range(1, M), lam(_i, summand))


def _at(ends: Sequence[Term], plan: Plan) -> Iterator[Fraction]:
    sizes = {v: Num(n) for v, n in plan.sizes}
    found = (rational(replace(end, sizes)) for end in dict.fromkeys(ends))
    return (end for end in found if end is not None)


@lru_cache(maxsize=4096)
def _holds_at(formula: Term, sizes: tuple[tuple[Var, int], ...]) -> bool:
    return decide(replace(formula, {v: Num(n) for v, n in sizes}), World()) is not False


def _named(parts: Sequence[Term]) -> list[int]:
    numerals = (t.value for t in subterms(*parts) if isinstance(t, Num) and 3 < t.value <= 2000)
    return sorted({int(number) + step for number in numerals for step in (0, 1)})[:4]


def _ends(term: Term) -> tuple[Term, ...]:
    """The numbers that decide how long a sequence must be."""
    found: tuple[Term, ...] = ()
    if is_op(term, "iid", "draws"):
        found = term.args[1:]
    elif is_op(term, "and"):
        found = range_ends(Bound(0, REAL), Op("and", term.args[:3])) or ()
    elif (isinstance(term, App) and term.function.type == LEARNER.type) or (
        isinstance(term, App) and isinstance(term.argument, Num) and not is_named_as_function(term.function)
    ):
        found = (term.argument,)
    return tuple(end for end in found if not end.loose)


def _matters(formula: Term) -> bool:
    """In a finite world every mean exists."""
    while is_op(formula, "forall", "implies"):
        formula = formula.args[0].children[0] if formula.name == "forall" else formula.args[1]
    return not all(is_op(part, "integrable", "finite") for part in conjuncts(formula))


def _holds(kind: Type, part: Type | None) -> bool:
    """Whether the type has this part. None is any distribution."""
    return kind == part or (part is None and kind.name == "Dist") or any(_holds(a, part) for a in kind.args)


def _is_set(kind: Type) -> bool:
    return kind.name == "Fun" and (kind.args[1] == BOOL or _is_set(kind.args[1]))


def _has_table(kind: Type) -> bool:
    is_table = kind.name == "Fun" and kind.args[0] == REAL and kind != LEARNER.type
    return is_table or (kind.name != "Fun" and any(map(_has_table, kind.args)))


def _is_range(formula: Term) -> bool:
    return None not in limits_in(formula)


@lru_cache(maxsize=1024)
def limits_in(formula: Term) -> tuple[Limit | None, ...]:
    """None stands for whatever else it says."""
    return tuple(_limits(formula, {}))


def _limits(formula: Term, bound: dict[Var, tuple[object, ...] | None]) -> Iterator[Limit | None]:
    """`bound` has the variables of the quantifiers, with their paths if they are members or outcomes."""
    match formula:
        case Op("and", parts):
            for part in parts:
                yield from _limits(part, bound)
        case Op("forall", (predicate,)):
            v, body = open_function(predicate, *bound)
            guard, body = body.args if is_op(body, "implies") else (TRUE, body)
            is_member = isinstance(guard, App) or is_op(guard, "carrier")
            whole = _path(guard.children[0], bound) if is_member and guard.children[1] == v else None
            yield from _limits(body, bound | {v: None if v.type == HYPOTHESIS else whole})
        case Op("int", (x,)) if path := _path(x, bound):
            yield Limit(path, "int", x)
        case Op("or", (Op("eq", (x, Num(low))), *_, Op("eq", (_, Num(high))))) if path := _path(x, bound):
            yield from (Limit(path, "ge", Num(min(low, high))), Limit(path, "le", Num(max(low, high))), None)
        case Op("le" | "lt" as name, (Op("abs", (x,)), end)):
            yield from _limits(op("and", op(name, -end, x), op(name, x, end)), bound)
        case Op("le" | "lt" | "ge" | "gt" as name, (a, b)):
            mirrored = {"l": "g", "g": "l"}[name[0]] + name[1]
            found = False
            for x, relation, end in ((a, name, b), (b, mirrored, a)):
                is_plain = all(v.type in (REAL, SEQUENCE) and not bound.get(v) for v in end.free)
                if is_plain and (path := _path(x, bound)) and path[0] not in end.free:
                    indices = end.free & bound.keys()
                    if all(v.type == REAL for v in indices):
                        yield Limit(path, relation, replace(end, dict.fromkeys(indices, Num(1))))
                        found = found or not indices
            yield from [None] * (not found)
        case _:
            yield None


def _path(term: Term, bound: dict[Var, tuple[object, ...] | None]) -> tuple[object, ...] | None:
    match term:
        case Var():
            return bound.get(term, (term,))
        case App(function, argument) if argument in bound:
            return _path(function, bound)
        case Op("fst" | "snd" as side, (pair,)) if path := _path(pair, bound):
            return (*path, side)
    return None
