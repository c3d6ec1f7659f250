"""Text that has a second reading unless the rest of the claim rules it out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from ...faults import InputError, Place
from ...kernel.build import COMPARISONS, conjuncts, open_function, unfolded
from ...kernel.sorts import REAL
from ...kernel.terms import Lam, Op, Term, Var, op, subterms
from ..model.setting import M, point_of
from ..syntax.factors import function_or_factor
from ..syntax.names import is_indexed_by, stem, subscript
from ..syntax.tree import Node

_E, _PI = op("e"), op("pi")
_INDICES = frozenset("ijklmnt")
_RANDOM_LETTERS = frozenset((*"UVWXYZ", "sigma", "xi"))
_EXPONENT_FORM = re.compile(r"([2-9]|[1-9][0-9]+)([eE])([-+])([1-9])")
_USUAL_FACTORS = frozenset(
    (*"cdekmnt", "alpha", "gamma", "delta", "eps", "eta", "lambda", "pi", "rho", "sigma", "tau")
)


@dataclass
class Doubts:
    """What was read one way on trust, and the evidence that the whole claim gives."""

    ranged: set[str] = field(default_factory=set)  # the names with a sign or a range, which are numbers
    indices: set[str] = field(default_factory=set)  # the names that are equated, or range over a set
    unless_ranged: list[tuple[frozenset[str], Node]] = field(default_factory=list)
    factors: list[Node] = field(default_factory=list)  # the free names before brackets
    numerals: list[Node] = field(default_factory=list)
    subscripted: dict[str, Node] = field(default_factory=dict)  # the free names with a subscript
    declared: set[str] = field(default_factory=set)  # the names that stand before `in`
    scaling: list[Node] = field(default_factory=list)  # the names that multiply a vector or a matrix
    has_matrices: bool = False

    def check_scaling(self, is_abbreviation: Callable[[str], bool]) -> None:
        """A number commutes with every matrix, so a matrix that was not declared must not pass for one."""
        for node in self.scaling:
            name = node.text
            signs = name in self.ranged, not name[0].isupper()
            is_plain = stem(name) in _USUAL_FACTORS or (all(signs) if self.has_matrices else any(signs))
            if not (is_plain or name in self.declared or is_abbreviation(name)):
                advice = "`let I = identity(n)`" if name == "I" else f"`assume {name} in matrices(m, n)`"
                raise InputError(
                    f"`{name}` has two readings, a number and a matrix; say what it is, as in {advice} "
                    f"or `assume {name} in R`",
                    node.place,
                )

    def check(self, numbers: Collection[str], knows: Callable[[str], bool]) -> None:
        """`numbers` are the names that are used other than before a bracket."""
        for names, node in self.unless_ranged:
            if node.is_refused or not names <= self.ranged:
                raise InputError(node.doubt, node.place)
        self._check_factors(numbers)
        self._check_numerals(knows)
        self._check_subscripts(knows)

    def _check_factors(self, numbers: Collection[str]) -> None:
        first: dict[str, str] = {}
        for node in self.factors:
            if node.text in numbers or node.bracket is None or not node.bracket.inside:
                continue
            inside, refusal = node.bracket
            if refusal or first.setdefault(node.text, inside) != inside:
                raise InputError(refusal or function_or_factor(node.text, "…"), node.place)

    def _check_numerals(self, knows: Callable[[str], bool]) -> None:
        for node in self.numerals:
            if (match := _EXPONENT_FORM.fullmatch(node.text)) and knows(match[2]):
                digits, letter, sign, power = match.groups()
                raise InputError(
                    f"beside `{letter}`, `{node.text}` has two readings, `{digits}*{letter} {sign} {power}` "
                    f"and `{digits}*10^{sign.strip('+')}{power}`; write the one you mean",
                    node.place,
                )

    def _check_subscripts(self, knows: Callable[[str], bool]) -> None:
        for name, node in self.subscripted.items():
            letters = stem(name)
            others = [other for other in self.subscripted if other != name and stem(other) == letters]
            indices = [i for i in sorted(_INDICES | self.indices) if knows(i) and _has_index(name, i)]
            if others and indices:
                raise InputError(
                    f"`{name}` has two readings, a number unrelated to `{others[0]}` and a member of a "
                    f"sequence; rename it, or assume `{letters} in sequences` and write "
                    f"`{letters}[{indices[0]}]`",
                    node.place,
                )


def _has_index(name: str, index: str) -> bool:
    below = subscript(name)
    return below == index or (len(below) == 2 and len(index) == 1 and is_indexed_by(name, index))


def written_name(variable: Var) -> str:
    return variable.name.partition("#")[0]


def _parts(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _parts(child)


def _names(node: Node) -> Counter[str]:
    return Counter(part.text for part in _parts(node) if part.kind == "name")


def check_ranges(formula: Node, knows: Callable[[str], object], is_asserted: bool) -> None:
    """Refuse `exists 0 < a < b:` where nothing outside it says what `b` is."""
    everywhere = _names(formula)

    def visit(node: Node, is_universal: bool) -> None:
        # Where all that stands outside is `forall`, a free name is as good as a bound one.
        is_universal &= (node.kind, node.text) == ("binder", "forall") or node.kind == "operation"
        if node.kind == "binder" and node.text != "set" and not is_universal and len(node.children) == 3:
            name, limit, _ = node.children
            ends = limit.children[::2] if limit.kind == "chain" else ()
            for end in ends:
                is_new = end.kind == "name" and end.text not in (name.text, "e") and not knows(end.text)
                is_inside = is_new and _names(node)[end.text] == everywhere[end.text]
                if is_inside and (len(ends) > 2 or _come_in_pairs(name.text, end.text)):
                    raise InputError(
                        f"this range has two readings, in which `{end.text}` is bound too or is any fixed "
                        f"number; write `{node.text} {name.text}, {end.text}: …` with the range in the body, "
                        f"or add `assume {end.text} in R`",
                        limit.place,
                    )
        for child in node.children:
            is_positive = node.text in ("forall", "and", "or") or (
                node.text == "implies" and child is node.children[-1]
            )
            visit(child, is_universal and is_positive)

    visit(formula, is_asserted)


def _come_in_pairs(first: str, second: str) -> bool:
    """As `a` and `b` do, or `x_1` and `x_2`."""
    a, b = stem(first), stem(second)
    return first < second and (a == b or (len(a) == len(b) == 1 and ord(b) == ord(a) + 1))


def check_constants(formula: Term, place: Place, is_assumed: bool) -> None:
    """A condition on `e` or `pi` alone is idle, so its author has a variable in mind."""
    conditions = [formula] if is_assumed else []
    conditions += [p.args[0] for p in subterms(formula) if isinstance(p, Op) and p.name == "implies"]
    for part in (part for condition in conditions for part in conjuncts(condition)):
        if isinstance(part, Op) and part.name in COMPARISONS:
            is_idle = not part.free and not part.loose
            if _E in part.args and (is_idle or (part.name, part.args[0]) == ("eq", _E)):
                raise InputError(
                    "`e` has two readings here, Euler's number and a variable; "
                    "add `assume e in R` for a variable, or write `exp(1)`",
                    place,
                )
            if _PI in part.args and is_idle:
                raise InputError(
                    "`pi` has two readings here, the constant and a variable; "
                    "drop this condition, or give the variable another name",
                    place,
                )


def check_parameter_e(formula: Term, names: Collection[str], place: Place) -> None:
    """In a class, `e` is plainly a parameter only as the coefficient that follows `c` or `d`."""
    parents = [part for part in subterms(formula) if Var("e") in part.children]
    is_coefficient = all(
        isinstance(part, Op) and part.name in ("add", "sub", "mul", "neg") for part in parents
    )
    is_curved = any(isinstance(part, Op) and part.name in ("exp", "log") for part in subterms(formula))
    if is_curved or not is_coefficient or not {"c", "d", "f"}.intersection(names):
        raise InputError(
            "`e` has two readings here, Euler's number and a parameter of the class; "
            "write `exp(…)`, or add `where e in R`",
            place,
        )


def check_random_variables(formula: Term, place: Place) -> None:
    """A name that looks like a random variable, and was not declared as one, must not pass for a constant."""
    outcomes: set[Var] = set()
    outside: set[Var] = set()
    inside: list[tuple[Var, bool]] = []  # with whether nothing random stands beside it
    seen: set[tuple[Term, bool]] = set()

    def visit(term: Term, is_inside: bool) -> None:
        if (term, is_inside) in seen:
            return
        seen.add((term, is_inside))
        if isinstance(term, Var) and not is_inside:
            outside.add(term)
        elif isinstance(term, Op) and term.name in ("prob", "mean"):
            drawn, body = open_function(term.args[1], formula)
            outcomes.add(drawn)
            is_idle = drawn not in body.free and not any(part.type.name == "Dist" for part in subterms(body))
            inside.extend(
                (v, is_idle) for v in body.free if v != M and v not in outcomes and point_of(v.type) is None
            )
            visit(body, True)
        elif isinstance(term, Lam):
            visit(open_function(term, formula)[1], is_inside)
        elif (meaning := unfolded(term)) is not None:
            visit(meaning, is_inside)
        else:
            for child in term.children:
                visit(child, is_inside)

    visit(formula, False)
    draws = (part for part in subterms(formula) if isinstance(part, Op) and part.name in ("iid", "draws"))
    outside.update(variable for part in draws for variable in part.args[1].free)  # a size is not random
    for variable, is_idle in sorted(inside, key=lambda pair: pair[0].name):
        name = written_name(variable)
        looks_random = stem(name) in _RANDOM_LETTERS and variable.type == REAL
        if is_idle + looks_random + (variable not in outside) >= 2:
            raise InputError(
                f"`{name}` has two readings inside `E[…]` or `Pr[…]`, a random variable and a constant. "
                "Only the sample and what `random` or `draw` declares are random; "
                "put a constant outside or call it `c`",
                place,
            )
