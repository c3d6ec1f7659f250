"""Worlds: values for the names of a statement. One counts only if every assumption is defined and true."""

import math
from fractions import Fraction

from .arithmetic import SIGNS, ends, is_number
from .kinds import REALS
from .limits import NoOpinion, Undefined, known
from .trees import free_names
from .vectors import Ridge

REPAIRS, MOST_DRAWS = 12, 30


def _is_mean(tree):
    return tree[:2] == ("bind", "mean") or (tree[0] == "where" and _is_mean(tree[2]))


class Worlds:
    def __init__(self, statement, meaning):
        self.meaning, self.assumptions = meaning, statement.assumptions
        self.mentions = [free_names(tree) for tree in self.assumptions]
        # For each name: the assumptions that give it a set to be drawn from, and the names that these need.
        self.sources, self.needs = {}, {}
        waiting = free_names(*self.assumptions, statement.conclusion)
        while waiting:
            ready = {word: self._declarations(word, self.sources) for word in waiting}
            word = next((w for w in waiting if ready[w] == self._declarations(w, None)), None)
            word = word or next((w for w in waiting if ready[w]), waiting[0])
            self.sources[word] = ready[word]
            self.needs[word] = {other for place in ready[word] for other in self.mentions[place]}
            waiting.remove(word)

    def _declarations(self, word, settled):
        return [
            place
            for place, tree in enumerate(self.assumptions)
            if tree[:2] == ("in", ("name", word))
            and word not in free_names(tree[2])
            and (settled is None or all(other == word or other in settled for other in self.mentions[place]))
        ]

    def holds(self, place, values):
        self.meaning.is_assuming = True
        try:
            return self.meaning.value(self.assumptions[place], values)
        except Undefined:
            return False
        finally:
            self.meaning.is_assuming = False

    def every(self, values=None):
        """All of them, if each name ranges over a finite set."""
        values = values or {}
        word = next((word for word in self.sources if word not in values), None)
        if word is None:
            yield from [values] * all(self.holds(place, values) for place in range(len(self.assumptions)))
            return
        sets = (self.meaning.value(self.assumptions[place][2], values) for place in self.sources[word])
        for x in known(next((members.listed for members in sets if members.listed is not None), None)):
            yield from self.every(values | {word: x})

    def random(self, rng):
        """Names are drawn, and then moved until the assumptions hold."""
        values, drawn_from = {}, {}
        try:
            self._draw(set(self.sources), set(), values, drawn_from, rng)
            for _ in range(REPAIRS):
                # What was drawn from a set is in it, even where the oracle could not tell that.
                places = [p for p in range(len(self.assumptions)) if p not in drawn_from.values()]
                failing = next((place for place in places if not self.holds(place, values)), None)
                if failing is None:
                    return values
                if moved := self._to_boundary(self.assumptions[failing], values, rng):
                    values |= moved
                    drawn_from |= dict.fromkeys(moved)
                    self._draw(set(), set(moved), values, drawn_from, rng)
                else:
                    self._draw({self._culprit(failing, rng)}, set(), values, drawn_from, rng)
        except Undefined:
            pass
        raise NoOpinion

    def _culprit(self, place, rng):
        word = rng.choice(known(self.mentions[place] or None))
        return rng.choice(sorted(self.needs[word] | {word})) if rng.random() < 0.3 else word

    def _draw(self, wanted, changed, values, drawn_from, rng):
        """The wanted names, and all whose sets depend on a name that has changed."""
        for word, places in self.sources.items():
            if word in wanted or (self.needs[word] - {word}) & changed:
                drawn_from[word] = place = rng.choice(places) if places else None
                members = REALS if place is None else self.meaning.value(self.assumptions[place][2], values)
                values[word] = members.draw(rng)
                changed.add(word)

    def _to_boundary(self, tree, values, rng):
        if tree[:2] == ("call", "subgradient") and tree[2][0] == "name":
            function, u = (self.meaning.value(part, values) for part in tree[3:])
            return {tree[2][1]: rng.choice(function.slopes_at(u))} if isinstance(function, Ridge) else None
        if tree[:2] == ("bind", "forall") and tree[4][0] in SIGNS and _is_mean(tree[4][1]):
            member = self.meaning.value(tree[3], values).draw(rng)
            return self._to_boundary(tree[4], values | {tree[2]: member}, rng)
        if tree[0] in SIGNS and _is_mean(tree[1]):
            tree = (tree[0], tree[2], tree[1])
        if tree[0] not in SIGNS or tree[1][0] != "name" or rng.random() < 0.3:
            return None
        word, limit = tree[1][1], self.meaning.value(tree[2], values)
        if not is_number(limit):
            return {word: limit} if tree[0] == "=" and not isinstance(limit, bool) else None
        whole = Fraction(math.ceil(ends(limit)[1]))
        if word == "m" and "D" in values:
            return {word: whole} if 1 <= whole <= MOST_DRAWS else None
        return {word: rng.choice([whole, whole + 1, limit, ends(limit)[1] / 2])}
