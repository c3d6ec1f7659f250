"""The lines `random` and `draw`, read into what is drawn and what is assumed of its distribution.

Each unknown distribution is a name of its own. An outcome keeps its name under every mean, as the sample
does, since a `let` speaks of whichever outcome is drawn round it.
"""

from typing import NamedTuple

from .chance import COUNTS, ENDS
from .kinds import DIMENSIONS
from .limits import NoOpinion
from .syntax import SOURCES, Source, number
from .trees import call, name

# An unknown distribution is called LAW and then the words of its variables, or EACH if they all have it.
LAW, EACH = "~", "each"


class _Variable(NamedTuple):
    word: str
    right: tuple  # its set or distribution, in which the index is free
    index: str | None
    places: tuple | None

    def over_places(self, form, body):
        return body if self.index is None else ("bind", form, self.index, self.places, body)

    def repeated(self, law):
        if self.index is not None and self.places[:3] != ("call", "range", number(1)):
            raise NoOpinion
        return law if self.index is None else ("bind", "independent", self.index, self.places[3], law)


def _group(reader, read_right):
    def indexed():
        return reader.name(), reader.take("[") and reader.closed(reader.name(), "]")

    names = reader.listed(indexed, ",")
    written = names[0][1]
    index = written and reader.fresh(written)
    right = reader.inside({written: name(index)} if written else {}, read_right)
    if written:
        for word in ("for", written, "in"):
            reader.need(word)
    places = written and reader.span()
    return [_Variable(word, right, index, places) for word, _ in names]


def _variables(reader, read_right):
    return [one for group in reader.listed(lambda: _group(reader, read_right), ";", "") for one in group]


def _sizes(sizes, members):
    """What is implied of those that are free names."""
    free = [size for size in sizes if size[0] == "name" and "#" not in size[1] and size[1] != "m"]
    return [("in", size, ("constant", members)) for size in free]


def _add(reader, words, law):
    outcome = reader.fresh(",".join(words))
    reader.scope[SOURCES] = (*reader.scope.get(SOURCES, ()), Source(outcome, words, law))
    for place, word in enumerate(words, 1):
        reader.scope[word] = name(outcome) if len(words) == 1 else ("apply", name(outcome), number(place))
        reader.document.sequences.add(word)


def read_random(reader):
    """It enters the variables in the reader's scope, and gives the assumptions."""
    how = reader.tokens[1] not in ("in", ",", "[") and reader.take("independent", "iid")
    variables = _variables(reader, reader.members)
    assumptions = _sizes([one.places[-1] for one in variables if one.places], COUNTS if how else ENDS)

    def unknown(label, members):
        assumptions.append(("in", law := name(LAW + label), members))
        return law

    if not how:
        sets = [one.over_places("families", one.right) for one in variables]
        whole = sets[0] if len(sets) == 1 else call("tuples of", *sets)
        _add(
            reader,
            [one.word for one in variables],
            unknown(",".join(one.word for one in variables), call("laws", whole)),
        )
    elif how == "iid":
        first, *others = (one.over_places("common", one.right) for one in variables)
        for members in others:
            first = call("intersect", first, members)
        law = unknown(EACH, call("laws", first))
        for one in variables:
            _add(reader, [one.word], one.repeated(law))
    else:
        for one in variables:
            law = unknown(one.word, one.over_places("families", call("laws", one.right)))
            _add(reader, [one.word], one.repeated(("apply", law, name(one.index)) if one.index else law))
    return assumptions


def read_draw(reader):
    assumptions = []
    for one in _variables(reader, lambda: reader.need("~") and reader.distribution()):
        _add(reader, [one.word], law := one.repeated(one.right))
        if law[:2] == ("bind", "independent"):
            is_vector = law[3][0] == "name" and law[3][1] in reader.document.dimensions
            assumptions += _sizes([law[3]], DIMENSIONS if is_vector else COUNTS)
    return assumptions
