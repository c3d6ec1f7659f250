"""An `iterate` line, read into a tree for each of its sequences."""

from .limits import NoOpinion
from .syntax import ALL_NUMBERS, NUMBER_SETS, Reader, is_name, number
from .trees import call, name


def _cut(reader, end):
    """Takes the tokens up to that one, and it too."""
    if (place := reader.ahead(end, "")) is None:
        raise NoOpinion
    tokens, reader.tokens = reader.tokens[:place], [*reader.tokens[place + 1 :], ""]
    return tokens


def _equation(reader):
    """The name, and the tokens of the index, the second index, the value and the set after `for`."""
    word, _ = reader.name(), reader.need("[")
    index = _cut(reader, "]")
    entry = reader.closed(reader.name(), "]") if reader.take("[") else None
    reader.need("=")
    return word, (index, entry, _cut(reader, "for"), _cut(reader, "")[1:])


def _time(index):
    """t and c, for `t + c`."""
    match index:
        case [word] if is_name(word):
            return word, number(0)
        case [word, "+" | "-" as sign, digits] if is_name(word) and digits.isdigit():
            return word, number(sign + digits)
    raise NoOpinion


def _sequence(equations, outer):
    any_entries = next((entries for *_, entries in equations if entries), None)

    def read(tokens, scope, rule=Reader.formula):
        reader = Reader(tokens, outer.document, outer.scope | scope)
        return reader.closed(rule(reader), "")

    def member(equation, scope):
        _, entry, value, entries = equation
        if entry is None:
            return read(value, scope)
        entries, variable = entries or any_entries, outer.fresh(entry)
        members = read(entries, scope, Reader.members) if entries else NUMBER_SETS["N"]
        return ("bind", "entries", variable, members, read(value, scope | {entry: name(variable)}))

    *starts, last = equations
    if not starts:
        raise NoOpinion
    word, ahead = _time(last[0])
    time = outer.fresh(word)
    step = ("bind", "function", time, ALL_NUMBERS, member(last, {word: name(time)}))
    return call("sequence", read(starts[0][0], {}), ahead, step, *(member(start, {}) for start in starts))


def read_iteration(reader):
    """What each name that it defines stands for."""
    equations = {}
    while reader.tokens[0]:
        word, equation = _equation(Reader(_cut(reader, ";"), reader.document))
        equations.setdefault(word, []).append(equation)
    reader.document.sequences.update(equations)

    def named(whole):
        return {word: ("apply", whole, number(place)) for place, word in enumerate(equations)}

    reader.scope |= named(name(own := reader.fresh("sequences")))
    sequences = call("several", *(_sequence(one, reader) for one in equations.values()))
    return named(("bind", "together", own, ALL_NUMBERS, sequences))
