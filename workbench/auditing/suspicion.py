"""Whether there is ground to think that a failing link is a slip. A false alarm costs more than a miss."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ..runtime.budget import check_time
from .definitions import Definition, choices, written_out
from .derivatives import as_derivative
from .events import is_union
from .findings import Finding
from .numerals import judge_numbers
from .parsing import Unread, parsed
from .peeling import Pair, innermost
from .quantities import Quantity, names_in
from .readings import Reading, checked, in_other_spelling, likely_readings, lone_letters, reading_like
from .signs import ORDERS, RANDOM_SIGNS
from .sizing import has_arrays, has_matrices
from .slips import Change, changes
from .special_cases import holds_for_special_values, holds_in_part, holds_with
from .trees import Tree, bound_by

_MOST_REPAIRS = _MOST_READINGS = 2
_MOST_FAILING = 8
_MOST_LONE = 3  # quantities on one side only, that one small change may account for
_TINY = 14  # nodes of a side; between such, as in f(x) = f(-x), a small change is the whole point
_MANY_LETTERS = 3
_NAME = 3  # symbols of a name with a subscript


class Suspicion:
    def __init__(self, whole: Reading, is_ambiguous: bool, seconds: float) -> None:
        self.whole, self.link, self.is_ambiguous, self.seconds = whole, whole.link, is_ambiguous, seconds
        self.sign, self.left, self.right = whole.pairs[0]
        self.nodes = (*self.left.nodes, *self.right.nodes)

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
        near = replace(link, earlier=())  # a letter may have changed its meaning since
        failing = (self._failing(chosen) for chosen in ((), *choices(near, self.left, self.right)))
        likeliest = sorted(islice(filter(None, failing), _MOST_FAILING), key=lambda one: len(_lone(one)))
        for suspect in likeliest[:_MOST_READINGS]:
            if self._may_be_symmetric(suspect) or holds_for_special_values(suspect):
                return None
            repair = self._repair(suspect)
            if repair is not None or self._is_rewriting(suspect):
                return self._refuted(suspect, repair)
        return self._turned()

    def _is_excused(self) -> bool:
        link, is_inequality = self.link, self.sign != "="
        has_letters = bool(self.left.letters | self.right.letters)
        signed = (
            one for one in link.nearby[:1] if one[1][0] in ORDERS and one[2] == ("0",) and one[1] != ("=",)
        )
        reasons = (
            link.is_excused or self.sign == "!=" or (link.is_supposed and link.is_alone),
            any(node.kind == "dots" for node in self.nodes),
            # Many a change makes a side vanish or become positive.
            (link.is_alone or is_inequality) and has_letters and ("0",) in (link.left, link.right),
            # The sign of some term has just been given, and that is no plain condition.
            is_inequality and any(len(one[0]) > _NAME for one in signed),
            # It is meant from some size on, as in m >= m_0.
            is_inequality
            and any(one[1] in ((">",), (r"\ge",)) and one[2][:2] == (*one[0], "_") for one in link.nearby),
            # It is unclear how far a derivative reaches.
            self.is_ambiguous and any(map(_is_of_a_bracket, self.nodes)),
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
        if change.kind != "direction":
            return None
        turned = likely_readings(link, ORDERS[change.relation], self.left, self.right, with_members=True)
        converse = next(turned, None)
        if converse is None or not converse.proved(self.seconds):
            return None
        pairs = [Pair(sign, right, left) for sign, left, right in converse.pairs]
        suspect = replace(converse, pairs=pairs)
        return (
            None if _has_lone_unknown(suspect) or holds_in_part(suspect) else self._refuted(suspect, change)
        )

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
        if len(lone) > (self.sign != "=" or all(len(letter) == 1 for letter in lone)):
            return None
        plain = Reading(link, [whole], definitions=definitions)
        ways = [plain, replace(plain, is_close=True)]
        if has_arrays(whole[1:], link.usage):
            ways = [*ways * (not has_matrices(whole[1:], link.usage)), replace(plain, has_matrices=True)]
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

    def _may_be_symmetric(self, suspect: Reading) -> bool:
        """Over a symmetric range, a supremum or an integral does not feel the sign of its terms."""
        if not any(node.kind == "binder" and node.text not in ("sum", "prod") for node in self.nodes):
            return False
        negated = [Pair("=", left, Tree("neg", "", (right,))) for _, left, right in suspect.pairs]
        return suspect.is_inner and replace(suspect, pairs=negated).likely is not None

    def _is_rewriting(self, reading: Reading) -> bool:
        """An equation between formulas that hide nothing which could tie their quantities."""
        link = self.link
        may_be_solved = (
            link.is_unclaimed
            or link.is_supposed
            or (link.is_alone and len(self.left.letters) < _MANY_LETTERS)
        )
        if self.sign != "=" or self.is_ambiguous or may_be_solved or reading.definitions:
            return False
        if any(map(as_derivative, self.nodes)):  # a letter may depend on its variable unseen
            return False
        has_hidden_draws = any(node.kind == "mean" or node.text in ("int", "lim") for node in self.nodes)
        return (
            _has_same_quantities(reading)
            and _is_in_letters(reading)
            and not (reading.is_inner and has_hidden_draws)
        )

    def _innocent_changes(self, suspect: Reading) -> set[str]:
        """The kinds of change that a right link may well differ by."""
        has_draws = any(node.kind == "mean" for node in self.nodes)
        has_signs = any(
            node.letter in RANDOM_SIGNS and node.parts[0].parts for node in self.nodes if node.kind == "name"
        )
        unknowns = [one.source for one in _lone(suspect)]
        hides_a_sign = any(one.kind in ("pow", "norm") or one.text == "abs" for one in unknowns)
        may_commute = any(one[1] == ("=",) and sorted(one[0]) == sorted(one[2]) for one in self.link.nearby)
        may_project = holds_with(suspect, "idempotent")
        is_loose = self.sign != "=" and not _has_same_quantities(suspect)
        # Like draws have like means. Where the writing is ambiguous, the other reading may be the right one.
        reasons = {
            "direction": _has_lone_unknown(suspect),
            "index": has_draws or self.sign != "=",
            "sign": (has_draws and has_signs) or self.link.is_independent or hides_a_sign or is_loose,
            "limit": self.sign != "=",
            "order": not suspect.has_matrices
            or bool(self.link.usage.structures)
            or may_commute
            or may_project,
            "square": self.is_ambiguous or may_project,
            "unsquare": may_project,
            "count": self.is_ambiguous,
        }
        return {kind for kind, applies in reasons.items() if applies}

    def _repair(self, suspect: Reading) -> Change | None:
        link, innocent = self.link, self._innocent_changes(suspect)
        is_wider = _has_lone_unknown(suspect)  # then the slip may lie within it

        def mends(change: Change) -> Reading | None:
            check_time()
            with suppress(Unread):
                left, right = (parsed(side, link.usage.functions) for side in (change.left, change.right))
                if left.key != right.key or len(left.nodes) > _TINY:
                    sides = (written_out(side, suspect.definitions) for side in (left, right))
                    return reading_like(suspect, Pair(ORDERS[change.relation], *sides), is_wider)
            return None

        tried = (
            change for change in changes(link.left, link.relation, link.right) if change.kind not in innocent
        )
        for change, reading in islice(
            ((one, reading) for one in tried if (reading := mends(one))), _MOST_REPAIRS
        ):
            if reading.trials[-1].is_defined and reading.proved(self.seconds):
                return change
        return None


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
