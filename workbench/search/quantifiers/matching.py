"""Guessing values for the variables of a general fact, by holding it against the terms in hand."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from ...kernel.build import COMPARISONS, rational, spine
from ...kernel.sorts import BINDERS, BOOL, REAL
from ...kernel.terms import App, Bound, Lam, Num, Op, Term, Var, lam, op, replace, subterms
from ...language.operators import CONNECTIVES, CONVERSE, FIELD_OPERATIONS
from ..arithmetic.ranges import preimages
from ..shapes import is_op

Assignment = dict[Var, Term]

_COMMUTATIVE = ("add", "mul", "eq", "ne", "min", "max", "and", "or")
_MAX_CANDIDATES = 8


def match(pattern: Term, term: Term, unknowns: Collection[Var], found: Assignment) -> Iterator[Assignment]:
    """Ways to extend `found` so that the pattern equals the term, up to order and simple arithmetic."""
    if pattern.type != term.type:
        return
    if pattern == term and pattern.free.isdisjoint(unknowns):
        yield found
    elif isinstance(pattern, Var) and pattern in unknowns:
        if not term.loose and found.get(pattern, term) == term:
            yield {**found, pattern: term}
    elif (function := _abstraction(pattern, term, unknowns)) is not None:
        if found.get(function[0], function[1]) == function[1]:
            yield {**found, function[0]: function[1]}
    elif (value := rational(pattern)) is not None:
        if value == rational(term):
            yield found
    else:
        matched = False
        for children in _arrangements(pattern, term):
            for extended in _match_all(pattern.children, children, unknowns, found):
                matched = True
                yield extended
        if not matched and (solved := _solve(pattern, term, unknowns)) is not None:
            yield from match(*solved, unknowns, found)
        elif not matched and is_op(pattern, "mul") and _abstraction(pattern.args[0], Num(1), unknowns):
            yield from _match_all(pattern.args, (Num(1), term), unknowns, found)  # weights that are all 1


def _abstraction(pattern: Term, term: Term, unknowns: Collection[Var]) -> tuple[Var, Term] | None:
    """For an unknown function at bound variables, as `a[i]` in a sum: the term as a function of them."""
    if not pattern.loose:
        return None
    head, arguments = spine(pattern)
    bound = [argument for argument in arguments if isinstance(argument, Bound)]
    if not isinstance(head, Var) or head not in unknowns or not bound or len(set(bound)) < len(arguments):
        return None
    if not term.loose <= {(x.index, x.type) for x in bound}:
        return None
    names = {x.index: Var(f"?{x.index} bound", x.type) for x in bound}
    value = term
    for index in range(max(names) + 1):
        value = Lam(names[index].type if index in names else REAL, value, "i")
    value = value(*(names.get(index, Num(0)) for index in range(max(names), -1, -1)))
    for x in reversed(bound):
        name = names[x.index]
        is_plain = isinstance(value, App) and value.argument == name and name not in value.function.free
        value = value.children[0] if is_plain else Lam(name.type, lam(name, value).body, "i")
    return head, value


def _arrangements(pattern: Term, term: Term) -> Iterator[tuple[Term, ...]]:
    if type(pattern) is not type(term) or not term.children or len(pattern.children) != len(term.children):
        return
    if not isinstance(pattern, Op) or not isinstance(term, Op):
        yield term.children
        return
    if pattern.name == term.name:
        yield term.children
    if CONVERSE.get(pattern.name, pattern.name if pattern.name in _COMMUTATIVE else "") == term.name:
        yield term.children[::-1]


def _match_all(
    patterns: Sequence[Term], terms: Sequence[Term], unknowns: Collection[Var], found: Assignment
) -> Iterator[Assignment]:
    if not patterns:
        yield found
        return
    for extended in match(patterns[0], terms[0], unknowns, found):
        yield from _match_all(patterns[1:], terms[1:], unknowns, extended)


def _solve(pattern: Term, term: Term, unknowns: Collection[Var]) -> tuple[Term, Term] | None:
    """Undo the pattern's last operation, so that `eps/2` against `t` becomes `eps` against `t*2`."""
    if not is_op(pattern, *FIELD_OPERATIONS) or pattern.loose or term.loose:
        return None
    open_sides = [index for index, arg in enumerate(pattern.args) if not arg.free.isdisjoint(unknowns)]
    if len(open_sides) != 1:
        return None
    return pattern.args[open_sides[0]], preimages(pattern, open_sides[0] == 0, term)[0]


class Terms(tuple[Term, ...]):
    """The terms in hand, against which patterns are held."""

    @cached_property
    def _by_head(self) -> dict[Hashable, list[Term]]:
        groups: dict[Hashable, list[Term]] = {}
        for term in self:
            groups.setdefault(_head(term), []).append(term)
            if isinstance(term, App):
                groups.setdefault(spine(term)[0], []).append(term)
        return groups

    def like(self, pattern: Term, unknowns: Collection[Var]) -> Sequence[Term]:
        """The terms that the pattern could match. A named function matches only its own applications."""
        function = spine(pattern)[0]
        is_named = function is not pattern and not function.children and function not in unknowns
        return self._by_head.get(function if is_named else _head(pattern), ())


def closed_terms(*formulas: Term) -> Terms:
    return Terms([term for term in subterms(*formulas) if not term.loose])


def new_parts(formula: Term, seen: dict[Term, int], under_binders: bool = True) -> list[Term]:
    """As `subterms`, but for those that earlier calls have put into `seen`."""
    found, stack = [], [formula]
    while stack:
        if (term := stack.pop()) not in seen:
            seen[term] = 0
            found.append(term)
            if under_binders or not isinstance(term, Lam):
                stack += term.children[::-1]
    return found


def candidates(
    variable: Var,
    others: Collection[Var],
    formula: Term,
    terms: Terms,
    usual: Sequence[Term] = (),
    guessing: bool = True,
) -> list[Term]:
    """Values at which `formula` is likely to be wanted, best first. `others` are not yet known either."""
    if variable.type == BOOL:
        return [op("and"), op("or")]
    unknowns, patterns, telling = _patterns(variable, frozenset(others), formula)
    found = _from_equations(variable, unknowns, patterns) + _matches(variable, unknowns, telling, terms)
    events = [pattern for pattern in telling if is_op(pattern, "prob")]
    if variable.type == REAL and events and not _matches(variable, unknowns, events, terms):
        found = _constants_in_events(terms) + found
    guesses: list[Term] = []
    if guessing and variable.type != REAL:
        guesses = [term for term in _values(terms) if term.type == variable.type]
    elif guessing and not found:
        comparisons = [part for part in patterns if is_op(part, *COMPARISONS)]
        matches = _matches(variable, unknowns, comparisons, terms)
        guesses = matches[:3] + _names(terms) + [Num(0)] + matches
    return list(dict.fromkeys((*found, *usual, *guesses)))[:_MAX_CANDIDATES]


def values_for(quantified: Op, terms: Terms, guessing: bool = True) -> list[Term]:
    variable, body = _at_unknown(quantified)
    return candidates(variable, (), body, terms, guessing=guessing)


@lru_cache(maxsize=4096)
def _at_unknown(quantified: Op) -> tuple[Var, Term]:
    variable = Var("?", quantified.args[0].type.args[0])
    return variable, quantified.args[0](variable)


@lru_cache(maxsize=4096)
def _patterns(
    variable: Var, others: frozenset[Var], formula: Term
) -> tuple[frozenset[Var], tuple[Term, ...], tuple[Term, ...]]:
    """All the unknowns, the parts that have the variable, largest first, and the telling ones among these."""
    unknowns = {variable, *others}
    patterns = [
        pattern
        for part in _opened(formula, unknowns)
        for pattern in subterms(part)
        if variable in pattern.free and not pattern.loose
    ]
    patterns = list(dict.fromkeys(sorted(patterns, key=lambda pattern: -pattern.size)))
    return frozenset(unknowns), tuple(patterns), tuple(filter(_is_telling, patterns))


def _opened(formula: Term, unknowns: set[Var]) -> Iterator[Term]:
    """The formula's atoms. The variables of inner quantifiers join the unknowns."""
    if is_op(formula, *CONNECTIVES):
        for part in formula.args:
            yield from _opened(part, unknowns)
        return
    yield formula
    if is_op(formula, "forall", "exists"):
        inner = Var(f"?{len(unknowns)}", formula.args[0].type.args[0])
        unknowns.add(inner)
        yield from _opened(formula.args[0](inner), unknowns)


def _is_telling(pattern: Term) -> bool:
    """Whether the pattern has a function in it, so that it does not match just anything."""
    if isinstance(pattern, App):
        return True
    if not isinstance(pattern, Op) or pattern.name in (*CONNECTIVES, "int"):
        return False
    if pattern.name == "pow" and rational(pattern.args[1]) is not None:
        return False
    if pattern.name in (*FIELD_OPERATIONS, *COMPARISONS):
        return pattern.name in COMPARISONS and any(map(_is_telling, subterms(*pattern.args)))
    return True


def _matches(variable: Var, unknowns: frozenset[Var], patterns: Sequence[Term], terms: Terms) -> list[Term]:
    return [
        assignment[variable]
        for pattern in patterns
        for term in terms.like(pattern, unknowns)
        for assignment in _assignments(pattern, term, unknowns)
        if variable in assignment
    ]


def _from_equations(variable: Var, unknowns: frozenset[Var], patterns: Sequence[Term]) -> list[Term]:
    """Where two sets or functions are written out and are to be equal, one is held against the other."""
    equations = (p.args for p in patterns if is_op(p, "eq") and all(isinstance(a, Lam) for a in p.args))
    sides = (pair for a, b in equations for pair in ((a, b), (b, a)) if pair[1].free.isdisjoint(unknowns))
    return [one[variable] for pair in sides for one in _assignments(*pair, unknowns) if variable in one]


def _head(term: Term) -> Hashable:
    """What two terms must share if one is to match the other. No telling pattern is solved for."""
    if isinstance(term, Op):
        return min(term.name, CONVERSE.get(term.name, term.name))
    return type(term).__name__, term.type


@lru_cache(maxsize=1 << 15)
def _assignments(pattern: Term, term: Term, unknowns: frozenset[Var]) -> tuple[Assignment, ...]:
    return tuple(match(pattern, term, unknowns, {}))


def _values(terms: Sequence[Term]) -> Iterator[Term]:
    """The terms, without those λs that only serve a binder."""
    for term in terms:
        if not isinstance(term, Lam):
            yield term
        if isinstance(term, App) or (isinstance(term, Op) and term.name not in BINDERS):
            yield from (child for child in term.children if isinstance(child, Lam))


def _names(terms: Sequence[Term]) -> list[Term]:
    names = [term for term in terms if term.type == REAL and (isinstance(term, Var) or is_op(term, "choose"))]
    return sorted(names, key=lambda name: isinstance(name, Var))


def _constants_in_events(terms: Sequence[Term]) -> list[Term]:
    binders = [term for term in terms if is_op(term, "prob")]
    return [
        child
        for part in subterms(*binders)
        if part.loose and isinstance(part, Op)
        for child in part.children
        if not child.loose and isinstance(child, Op | Num | Var) and child.type == REAL
    ]


def joint_matches(
    formula: Term, unknowns: Collection[Var], terms: Terms, or_numbers: bool = False
) -> Iterator[Assignment]:
    """Values for the functions under a formula's sums and products, so that most of those are in hand.

    With `or_numbers`, for the numbers under them if they have no functions.
    """
    totals = [
        p
        for p in subterms(formula, under_binders=False)
        if is_op(p, "sum", "prod") and not p.free.isdisjoint(unknowns)
    ]
    functions = {v for total in totals for v in total.free if v in unknowns and v.type.name == "Fun"}
    if or_numbers and not functions:
        functions = {v for total in totals for v in total.free if v in unknowns}

    def extended(patterns: Sequence[Term], found: Assignment, used: tuple[Term, ...]) -> Iterator[Assignment]:
        if functions <= found.keys():
            yield found
        elif patterns and patterns[0].free & functions <= found.keys():
            yield from extended(patterns[1:], found, used)
        elif patterns:
            over = [
                op("sum", term.children[0], lam(Var("i", kind), Num(1)))
                for term in used[:1]
                if (kind := term.children[0].type.args[0])
            ]
            for term in (*terms.like(patterns[0], unknowns), *over):
                for further in match(patterns[0], term, unknowns, found) if term not in used else ():
                    yield from extended(patterns[1:], further, (*used, term))

    ordered = sorted(totals, key=lambda total: -total.size)
    starts = (ordered[index:] + ordered[:index] for index in range(len(ordered) if functions else 0))
    found = {frozenset(one.items()): one for order in starts for one in islice(extended(order, {}, ()), 200)}
    yield from sorted(found.values(), key=lambda one: -sum(replace(total, one) in terms for total in totals))
