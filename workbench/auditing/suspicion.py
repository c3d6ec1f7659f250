"""Whether there is ground to think that a failing link is a slip. A false alarm costs more than a miss."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ..runtime.budget import OutOfTime, check_time
from .definitions import Definition, choices, written_out
from .derivatives import as_derivative
from .events import is_union
from .extremes import for_each_member
from .findings import Finding
from .numerals import judge_numbers
from .optima import interval_of, is_optimum
from .parsing import Unread, parsed
from .peeling import Pair, innermost
from .quadratic import in_one_coordinate
from .quantities import Quantity, names_in
from .readings import Reading, checked, in_other_spelling, likely_readings, lone_letters, readings_like
from .signs import EXTREMES, ORDERS, RANDOM_SIGNS
from .sizing import has_arrays, has_matrices
from .slips import KINDS, Change, changes
from .special_cases import (
    holds_by_symmetry,
    holds_for_special_values,
    holds_in_part,
    holds_with,
    holds_with_wider_sums,
)
from .trees import INFINITY, Tree, bound_by, is_euler, plain_name

_MOST_REPAIRS, _MOST_READINGS = 4, 2
_MOST_FAILING, _MOST_CONVERSES = 8, 4
_MOST_LONE = 3  # quantities on one side only, that one small change may account for
_TINY = 14  # nodes of a side; between such, as in f(x) = f(-x), a small change is the whole point
_ROUGH = ("number", "factor", "count", "letter", "root", "limit", "shift", "index", "order")
_BLUNT = ("argmin", "argmax", "sign", "sgn", "rank", "span", "supp")
_TRANSPOSE = re.compile(r"[ABX]\^t")
_NUMERALS = ("number", "exponent", "unsquare", "inverse")
_MANY_LETTERS = 3
_NAME = 3  # symbols of a name with a subscript


class Suspicion:
    def __init__(self, whole: Reading, is_ambiguous: bool, seconds: float) -> None:
        self.whole, self.link, self.is_ambiguous, self.seconds = whole, whole.link, is_ambiguous, seconds
        self.sign, self.left, self.right = whole.pairs[0]
        self.nodes = (*self.left.nodes, *self.right.nodes)
        self._near = replace(self.link, earlier=())  # a letter may have changed its meaning since

    def finding(self) -> Finding | None:
        """Only where the link fails under every guess at its conditions, and there is ground to doubt it."""
        link = self.link
        if self._is_excused():
            return None
        if not names_in(self.whole.trials[0].goal):
            found = None if self.is_ambiguous else judge_numbers(self.whole, self.seconds)
            is_wrong = found and found.status == "suspect" and link.relation in ORDERS
            return _with_repair(found, self._repair(self.whole)) if found and is_wrong else found
        is_partly_true = self.sign != "=" and _has_same_quantities(self.whole) and holds_in_part(self.whole)
        if link.relation not in ORDERS or is_partly_true:
            return None
        failing = (self._failing(chosen) for chosen in ((), *choices(self._near, self.left, self.right)))
        likeliest = sorted(islice(filter(None, failing), _MOST_FAILING), key=lambda one: len(_lone(one)))
        for suspect in likeliest[:_MOST_READINGS]:
            if holds_for_special_values(suspect):
                return None
            if holds_by_symmetry(suspect):  # which explains no other power or number
                repair = self._repair(suspect, _NUMERALS) if self.sign == "=" else None
                return repair and self._refuted(suspect, repair)
            if self._is_rewriting(suspect):
                found = None if holds_with_wider_sums(self.whole) else self._refuted(suspect, None)
                with suppress(OutOfTime):  # it is a suspect without a repair too
                    return found and _with_repair(found, self._repair(suspect))
                return found
            if repair := self._repair(suspect):
                return None if holds_with_wider_sums(self.whole) else self._refuted(suspect, repair)
        return self._turned()

    def _is_excused(self) -> bool:
        link, is_inequality = self.link, self.sign != "="
        has_letters = bool(self.left.letters | self.right.letters)
        texts = "".join((*link.left, *link.right))
        signed = (
            one for one in link.nearby[:1] if one[1][0] in ORDERS and one[2] == ("0",) and one[1] != ("=",)
        )
        # Loose words explain no wrong sign or power within a chain of rewritings.
        is_rewritten = not (is_inequality or link.is_alone) and bool(self.left.letters and self.right.letters)
        reasons = (
            link.is_loose and not is_rewritten,
            link.is_excused
            or (is_inequality and bool(link.innocent - {"shift"}))
            or self.sign == "!="
            or (link.is_supposed and link.is_alone),
            r"\dots" in texts and any(map(_leaves_out_terms, self.nodes)),
            # An i that is no index may be the imaginary unit.
            any(one.source == plain_name("i") for one in self.whole.trials[0].quantities.values())
            and not any(
                "i" in node.parts[0].letters for node in self.nodes if node.kind in ("name", "binder")
            ),
            # One term that fails says nothing of a limit.
            any(node.text == "lim" for node in self.nodes),
            # The notes have their own [n].
            any(one[0][:1] == ("[",) and "0" in one[2] for one in link.nearby),
            # Many a change makes a side vanish or become positive.
            (link.is_alone or is_inequality) and has_letters and ("0",) in (link.left, link.right),
            # The sign of some term has just been given, and that is no plain condition.
            is_inequality and has_letters and any(len(one[0]) > _NAME for one in signed),
            # It is meant from some size on, as in m >= m_0.
            is_inequality
            and any(one[1] in ((">",), (r"\ge",)) and one[2][:2] == (*one[0], "_") for one in link.nearby),
            # It is unclear how far a derivative reaches.
            self.is_ambiguous and any(map(_is_of_a_bracket, self.nodes)),
            # A constant may change from step to step, and X^t may be a transpose.
            "const" in texts or link.left[-2:] == link.right[-2:] == ("+", "C") or _TRANSPOSE.search(texts),
            # It is unclear how far a product reaches.
            any(map(_ends_with_a_constant, self.nodes)),
            # These do not feel a factor or a root.
            _blunt(self.left) != _blunt(self.right),
            # For disjoint events the union bound holds both ways.
            is_inequality and any(map(is_union, self.nodes)),
            # The two variables of one supremum may be swapped.
            any(
                node.text in ("sup", "max") and node.kind == "binder" and len({*bound_by(node.parts[0])}) > 1
                for node in self.nodes
            ),
        )
        return any(reasons)

    def _turned(self) -> Finding | None:
        """An inequality whose converse is a theorem: Jensen's, say, or that of the triangle."""
        link = self.link
        change = next(changes(link.left, link.relation, link.right))
        if change.kind != "direction" or _has_lone_optimum(self.whole.pairs[0]):
            return None
        turned = likely_readings(link, ORDERS[change.relation], self.left, self.right, with_members=True)
        for converse in islice(turned, _MOST_CONVERSES):
            suspect = replace(
                converse, pairs=[Pair(sign, right, left) for sign, left, right in converse.pairs]
            )
            if suspect.likely is None:  # else the step that fails is not in what was read
                is_doubtful = _has_lone_unknown(suspect) or holds_in_part(suspect)
                return (
                    None
                    if is_doubtful or not converse.proved(self.seconds)
                    else self._refuted(suspect, change)
                )
        return None

    def _refuted(self, suspect: Reading, repair: Change | None) -> Finding | None:
        ground = "a small change makes it hold" if repair else "both sides speak of the very same quantities"
        for trial in (one for one in reversed(suspect.trials) if False in one.outcomes()):
            if (result := checked(trial, self.seconds)) is not None and result.verdict == "refuted":
                found = suspect.finding("suspect", f"it is false as it is read, and {ground}", trial)
                return _with_repair(replace(found, counterexample=result.counterexample), repair)
        return None

    def _failing(self, definitions: Sequence[Definition]) -> Reading | None:
        """The outermost part in which both sides speak of the same, if a small change could mend that."""
        link, sides = self.link, (written_out(side, definitions) for side in (self.left, self.right))
        whole = in_other_spelling(Pair(self.sign, *sides), link)
        lone = lone_letters(whole)
        if _has_lone_optimum(whole) or len(lone) > (
            self.sign != "=" or all(len(letter) == 1 for letter in lone)
        ):
            return None
        plain = Reading(link, [whole], definitions=definitions)
        ways = [plain, replace(plain, is_close=True)]
        if has_arrays(whole[1:], link.usage):
            needs_matrices = has_matrices(whole[1:], link.usage) and not in_one_coordinate(*whole[1:])
            ways = [*ways * (not needs_matrices), replace(plain, has_matrices=True)]
        alike = ((way, pairs) for way in ways if (pairs := innermost(whole, partial(_is_comparable, way))))
        near = (
            (way, [whole]) for way in ways if innermost(whole, partial(_is_comparable, way, most=_MOST_LONE))
        )
        if (found := next(alike, None) or next(near, None)) is None:
            return None
        reading = replace(found[0], pairs=found[1], is_inner=found[1] != [whole])
        if self.sign == "=":
            return reading if any(False in trial.outcomes() for trial in reading.trials) else None
        # An inequality may be meant only for large samples, or for quantities that other facts put in order.
        if holds_in_part(reading):
            return None
        least = 0.9 if not _has_same_quantities(reading) else 0.25 if _is_in_letters(reading) else 0.4
        trials = reading.trials[1:] or reading.trials
        regimes = ([*trial.outcomes(is_large)] for trial in trials for is_large in (False, True))
        return reading if all(found.count(False) > least * len(found) for found in regimes) else None

    def _is_rewriting(self, reading: Reading) -> bool:
        """An equation between formulas that hide nothing which could tie their quantities."""
        link = self.link
        may_be_solved = (
            link.is_unclaimed
            or link.is_supposed
            or (link.is_alone and len(self.left.letters) < _MANY_LETTERS)
        )
        if (
            self.sign != "="
            or self.is_ambiguous
            or may_be_solved
            or reading.definitions
            or link.innocent
            or link.is_loose
        ):
            return False
        if any(map(as_derivative, self.nodes)):  # a letter may depend on its variable unseen
            return False
        if any(map(is_optimum, self.nodes)):  # the prose may say why its place lies in the interval
            return False
        has_hidden_draws = any(node.kind == "mean" or node.text in ("int", "lim") for node in self.nodes)
        # An unknown function may have one value at two places.
        calls = [{node for node in side.nodes if node.kind == "apply"} for side in (self.left, self.right)]
        is_hidden = reading.is_inner and (has_hidden_draws or calls[0] != calls[1])
        return _has_same_quantities(reading) and _is_in_letters(reading) and not is_hidden

    def _innocent_changes(self, suspect: Reading) -> set[str]:
        """The kinds of change that a right link may well differ by."""
        has_draws = any(node.kind == "mean" for node in self.nodes)
        unknowns = [one.source for one in _lone(suspect)]
        hides_a_sign = any(one.kind == "norm" or one.text == "abs" or _may_be_even(one) for one in unknowns)
        may_commute = any(one[1] == ("=",) and sorted(one[0]) == sorted(one[2]) for one in self.link.nearby)
        may_project = holds_with(suspect, "idempotent", "symmetric")
        is_loose = self.sign != "=" and not _has_same_quantities(suspect)
        # Like draws have like means. Where the writing is ambiguous, the other reading may be the right one.
        reasons = {
            "direction": _has_lone_unknown(suspect),
            "index": has_draws or self.sign != "=",
            "sign": hides_a_sign or is_loose,
            "shift": self.sign != "=",  # of the index of a sum, which then leaves its range
            "limit": self.sign != "=" or INFINITY in self.nodes,  # the first terms of a series may be 0
            "order": not suspect.has_matrices
            or bool(self.link.usage.structures)
            or may_commute
            or may_project,
            "square": self.is_ambiguous or may_project,
            "unsquare": may_project,
            "inverse": hides_a_sign or is_loose or "sign" in self.link.innocent,
            "count": self.is_ambiguous,
            "letter": self.is_ambiguous
            or suspect.has_matrices
            or not _has_same_quantities(suspect),  # it may be 1
            "root": self.is_ambiguous or suspect.has_matrices,
        }
        rough = _ROUGH if self.link.is_rough else ()
        return {kind for kind, applies in reasons.items() if applies}.union(self.link.innocent, rough)

    def _repair(self, suspect: Reading, kinds: Collection[str] = KINDS) -> Change | None:
        link, allowed = self.link, {*kinds} - self._innocent_changes(suspect)
        is_wider = _has_lone_unknown(suspect)  # then the slip may lie within it
        # Within a supremum, any of its random signs may be turned.
        has_signs = any(node.kind == "mean" for node in self.nodes) and any(
            node.letter in RANDOM_SIGNS and node.parts[0].parts for node in self.nodes if node.kind == "name"
        )
        extremes, functions = _extremes(self.left, self.right), _functions(self.left, self.right)

        def mended(change: Change) -> Iterator[Reading]:
            check_time()
            with suppress(Unread):
                left, right = (parsed(side, link.usage.functions) for side in (change.left, change.right))
                is_turned = has_signs and change.kind == "sign" and _extremes(left, right) != extremes
                # Such a change mends the reading, and not the link.
                is_reread = _functions(left, right) != functions
                if (left.key != right.key or len(left.nodes) > _TINY) and not (is_turned or is_reread):
                    # Under another index, a name may be one that has been defined.
                    anew = choices(self._near, left, right) if change.kind == "index" else iter(())
                    for chosen in dict.fromkeys((suspect.definitions, *islice(anew, 1))):
                        sides = (written_out(side, chosen) for side in (left, right))
                        readings = readings_like(suspect, Pair(ORDERS[change.relation], *sides), is_wider)
                        yield from islice(readings, _MOST_READINGS)

        tried = (one for one in changes(link.left, link.relation, link.right) if one.kind in allowed)
        for change, reading in islice(((one, own) for one in tried for own in mended(one)), _MOST_REPAIRS):
            if reading.trials[-1].is_defined and reading.proved(self.seconds):
                return change
        return None


def _may_be_even(tree: Tree) -> bool:
    return tree.kind == "pow" and not is_euler(tree.parts[0]) and tree.parts[1].kind != "div"


def _ends_with_a_constant(tree: Tree) -> bool:
    is_product = (tree.kind, tree.text) == ("binder", "prod") and tree.parts[2].kind == "mul"
    return is_product and tree.parts[2].parts[-1].letters.isdisjoint(bound_by(tree.parts[0]))


def _blunt(side: Tree) -> set[Tree]:
    names = ((node, node.parts[0] if node.kind == "apply" else node) for node in side.nodes if node.parts)
    return {node for node, name in names if name.text.lstrip("\\") in _BLUNT and node.kind != "name"}


def _extremes(*sides: Tree) -> set[Tree]:
    return {node for side in sides for node in side.nodes if node.kind == "binder" and node.text in EXTREMES}


def _functions(*sides: Tree) -> set[str]:
    return {node.parts[0].text for side in sides for node in side.nodes if node.kind == "apply"}


def _leaves_out_terms(tree: Tree) -> bool:
    """Dots among arguments or in a subscript do not."""
    return r"\infty" in tree.text or (tree.kind != "list" and any(part.kind == "dots" for part in tree.parts))


def _has_lone_optimum(pair: Pair) -> bool:
    """One member that fails says nothing of the best value of a formula, unless all must do."""
    left, right = (
        any(is_optimum(node) and not interval_of(node) for node in side.nodes) for side in pair[1:]
    )
    return left != right and for_each_member(*pair) is None


def _is_of_a_bracket(product: Tree) -> bool:
    return product.kind in ("mul", "div") and any(one.text == "derivative" for one in product.parts[:-1])


def _with_repair(found: Finding, repair: Change | None) -> Finding:
    return replace(found, repair=repair.words, repaired=repair.latex) if repair else found


def _lone(reading: Reading) -> list[Quantity]:
    """The quantities that stand on one side only."""
    trial = reading.trials[0]
    goals = trial.goal.parts if trial.goal.text == "and" else [trial.goal]
    names = {name for goal in goals for name in names_in(goal.parts[0]) ^ names_in(goal.parts[1])}
    return [trial.quantities[name] for name in sorted(names)]


def _has_lone_unknown(reading: Reading) -> bool:
    """It may be known to be 0."""
    return any(not one.is_letter for one in _lone(reading))


def _is_in_letters(reading: Reading) -> bool:
    quantities = reading.trials[0].quantities.values()
    return all(one.is_letter and not (one.is_random or one.indices or one.is_vector) for one in quantities)


def _is_comparable(outer: Reading, pair: Pair, most: int = 0) -> bool:
    return len(_lone(replace(outer, pairs=[pair], is_inner=True))) <= most


def _has_same_quantities(reading: Reading) -> bool:
    return not _lone(reading)
