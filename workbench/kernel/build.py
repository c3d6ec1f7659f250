"""Building formulas and taking them apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from .sorts import REAL, Type, function_type, pair_type
from .terms import App, Def, Lam, Num, Op, Operand, Term, Var, as_term, lam, op, subterms

TRUE = op("and")
FALSE = op("or")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_FOLDED_BITS = 4096


def conj(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else op("and", *parts)


def disj(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else op("or", *parts)


def negate(formula: Term) -> Term:
    return op("not", formula)


def implies(condition: Term, consequence: Term) -> Term:
    return op("implies", condition, consequence)


def eq(left: Operand, right: Operand) -> Term:
    return op("eq", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return op("ne", left, right)


def lt(left: Operand, right: Operand) -> Term:
    return op("lt", left, right)


def le(left: Operand, right: Operand) -> Term:
    return op("le", left, right)


def gt(left: Operand, right: Operand) -> Term:
    return op("gt", left, right)


def ge(left: Operand, right: Operand) -> Term:
    return op("ge", left, right)


def is_integer(number: Operand) -> Term:
    return op("int", number)


def is_natural(number: Operand) -> Term:
    return conj(is_integer(number), ge(number, 0))


def indicator(formula: Term) -> Term:
    return op("ite", formula, 1, 0)


def forall(variable: Var, body: Term) -> Term:
    return op("forall", lam(variable, body))


def exists(variable: Var, body: Term) -> Term:
    return op("exists", lam(variable, body))


def fresh(name: str, type_: Type, *avoid: Term) -> Var:
    """A variable called `name`, with primes added until no term of `avoid` has one so called."""
    taken = {variable.name for term in avoid for variable in term.free}
    while name in taken:
        name += "'"
    return Var(name, type_)


def function(name: str, type_: Type, body: Callable[[Var], Term], *avoid: Term) -> Lam:
    """The λ of `body`. `avoid` must list the terms that the body is built from."""
    variable = fresh(name, type_, *avoid)
    return lam(variable, body(variable))


def open_function(term: Term, *avoid: Term) -> tuple[Var, Term]:
    """A new variable, and the function's value there."""
    name = term.hint if isinstance(term, Lam) and term.hint else "x"
    variable = fresh(name, term.type.args[0], term, *avoid)
    return variable, term(variable)


def for_all_in(members: Term, holds: Callable[[Var], Term], *avoid: Term) -> Term:
    """`forall x in members: holds(x)`. `avoid` must list the terms that `holds` builds from."""
    x = fresh("x", members.type.args[0], members, *avoid)
    return forall(x, implies(members(x), holds(x)))


def some_in(members: Term, holds: Callable[[Var], Term], *avoid: Term) -> Term:
    x = fresh("x", members.type.args[0], members, *avoid)
    return exists(x, conj(members(x), holds(x)))


def inhabited(members: Term) -> Term:
    return op("exists", function("x", members.type.args[0], members, members))


def is_subset(part: Term, whole: Term) -> Term:
    return for_all_in(part, whole, whole)


def is_countable(members: Term) -> Term:
    """Some sequence passes through all the members."""
    g, k = fresh("g", function_type(REAL, members.type.args[0]), members), Var("k")
    return exists(g, for_all_in(members, lambda x: exists(k, conj(is_natural(k), eq(g(k), x))), g))


def subsets(whole: Term) -> Lam:
    return function("B", whole.type, lambda part: is_subset(part, whole), whole)


def union(left: Term, right: Term) -> Lam:
    return function("x", left.type.args[0], lambda x: disj(left(x), right(x)), left, right)


def intersection(left: Term, right: Term) -> Lam:
    return function("x", left.type.args[0], lambda x: conj(left(x), right(x)), left, right)


def image(members: Term, mapping: Term) -> Lam:
    """The set `{mapping(x) for x in members}`."""
    kind = mapping.type.args[1]
    return function(
        "y", kind, lambda y: some_in(members, lambda x: eq(y, mapping(x)), mapping, y), members, mapping
    )


def anything(type_: Type) -> Term:
    """A fixed value about which nothing is known."""
    return op("choose", Lam(type_, TRUE, "x"))


def replaced(sequence: Term, place: Term, value: Term) -> Lam:
    """The sequence with this value at that place."""
    return function("j", REAL, lambda j: op("ite", eq(j, place), value, sequence(j)), sequence, place, value)


def combination(start: Term, weights: Sequence[Term], parts: Sequence[Term]) -> Term:
    """`start` plus the weighted sum of the parts."""
    for weight, part in zip(weights, parts, strict=True):
        start = start + weight * part
    return start


def integer_range(low: Operand, high: Operand) -> Lam:
    """The set `low..high`, both ends included."""
    ends = as_term(low), as_term(high)
    return function("i", REAL, lambda i: conj(is_integer(i), le(low, i), le(i, high)), *ends)


def range_ends(variable: Term, guard: Term) -> tuple[Term, Term] | None:
    """The ends, if `guard` says just that `variable` is in `low..high`."""
    match guard:
        case Op("and", (Op("int", (i,)), Op("le", (low, j)), Op("le", (k, high)))) if i == j == k == variable:
            if variable not in subterms(low, high):
                return low, high
    return None


def as_range(members: Term) -> tuple[Term, Term] | None:
    return range_ends(*open_function(members)) if isinstance(members, Lam) else None


def conjuncts(formula: Term) -> list[Term]:
    if isinstance(formula, Op) and formula.name == "and":
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [formula]


def spine(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """The head of an application, and its arguments."""
    arguments: list[Term] = []
    while isinstance(term, App):
        term, argument = term.children
        arguments.insert(0, argument)
    return term, tuple(arguments)


def unfolded(term: Term) -> Term | None:
    """The term with the definition at its head written out."""
    head, arguments = spine(term)
    return head.body(*arguments) if isinstance(head, Def) else None


def variables(terms: Iterable[Term]) -> list[Var]:
    """The free variables in order of first appearance."""
    return [term for term in subterms(*terms) if isinstance(term, Var)]


@lru_cache(maxsize=1 << 16)
def rational(term: Term) -> Fraction | None:
    """The value of a term made of numerals, + - * / and integer powers of modest size."""
    if isinstance(term, Num):
        return term.value
    if term.free or not isinstance(term, Op) or term.name not in ("neg", "add", "sub", "mul", "div", "pow"):
        return None
    a, b = rational(term.args[0]), rational(term.args[-1])
    if a is None or b is None:
        return None
    bits = a.numerator.bit_length() + a.denominator.bit_length()
    match term.name:
        case "neg":
            return -a
        case "add":
            return a + b
        case "sub":
            return a - b
        case "mul" if bits <= _FOLDED_BITS:
            return a * b
        case "div" if b and bits <= _FOLDED_BITS:
            return a / b
        case "pow" if b.denominator == 1 and (a or b >= 0) and abs(b) * bits <= _FOLDED_BITS:
            return a ** int(b)
    return None


def point_type(dimension: int) -> Type:
    """ℝ^dimension, as pairs nested to the right."""
    kind = REAL
    for _ in range(dimension - 1):
        kind = pair_type(REAL, kind)
    return kind


def point(coordinates: Sequence[Operand]) -> Term:
    result = as_term(coordinates[-1])
    for coordinate in reversed(coordinates[:-1]):
        result = op("pair", coordinate, result)
    return result


def coordinates_of(term: Term) -> tuple[Term, ...]:
    found: list[Term] = []
    while isinstance(term, Op) and term.name == "pair":
        first, term = term.args
        found.append(first)
    return (*found, term)


def listed_set(type_: Type, members: Sequence[Term]) -> Lam:
    """The set `{a, b, …}`."""
    return function("x", type_, lambda x: disj(*(eq(x, member) for member in members)), *members)


def as_listed_set(members: Term) -> tuple[Term, ...] | None:
    if not isinstance(members, Lam):
        return None
    x, body = open_function(members)
    found: list[Term] = []
    for option in body.args if isinstance(body, Op) and body.name == "or" else (body,):
        match option:
            case Op("eq", (left, member)) if left == x and x not in member.free:
                found.append(member)
            case _:
                return None
    return tuple(found)
