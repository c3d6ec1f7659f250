"""The world that a counterexample prints: its numbers, its table and its sentences."""

import re
from contextlib import suppress
from fractions import Fraction

from .arithmetic import exact, is_number
from .claims import read_term
from .kinds import space
from .learning import Distribution
from .limits import NoOpinion, known, maybe
from .meaning import Meaning
from .random_lines import EACH, LAW
from .things import Matrix, Vector, finite_set
from .trees import free_names

HEADING = ("x", "y", "probability")
ERROR_FREE = "one example, which every hypothesis labels rightly"


def printed_numbers(reported):
    found = {
        word: maybe(lambda text=text: Meaning(1000).value(read_term(text), {})) for word, text in reported
    }
    return {word: value for word, value in found.items() if is_number(value)}


def printed_vectors(statement, reported):
    """A sequence is printed as a vector is, so this goes by how the name is declared."""
    texts, found = dict(reported), {}
    for tree in statement.assumptions:
        if tree[0] == "in" and tree[1][0] == "name":
            word, text = tree[1][1], texts.get(tree[1][1], "")
            with suppress(NoOpinion):
                if tree[2][:2] == ("call", "tuples") and text.startswith("("):
                    found[word] = _vector(text[1:-1])
                elif tree[2][:2] == ("call", "matrices") and text.startswith("[("):
                    found[word] = Matrix(map(_vector, text[2:-2].split("), (")))
    return found


def _vector(entries):
    return Vector(map(_number, entries.split(", ")))


def _number(text):
    return known(printed_numbers([("", text)]).get(""))


def _of_word(word, found):
    """What is printed for `U`; or for `Z[1]`, `Z[2]` and so on, in a tuple."""
    labels = [label for label in found if label.partition("[")[0] == word]
    if labels == [word]:
        return found[word]
    if not labels or labels != [f"{word}[{i + 1}]" for i in range(len(labels))]:
        raise NoOpinion
    return Vector(found[label] for label in labels)


def _law(words, table):
    """From a table with a column for each variable, or with some rows for each."""
    heading, *rows = table
    if tuple(heading) != ("variable", "value", "probability"):
        points = [dict(zip(heading, map(_number, row), strict=True)) for row in rows]
        outcomes = [tuple(_of_word(word, point) for word in words) for point in points]
        chances = [known(point.get("probability")) for point in points]
        return _distribution(zip((x if len(words) > 1 else x[0] for x in outcomes), chances, strict=True))
    found, label = {}, ""
    for written, *pair in rows:
        label = written or label
        found.setdefault(EACH if label.startswith("each ") else label, []).append(tuple(map(_number, pair)))
    (word,) = known(words if len(words) == 1 else None)
    return _of_word(word, {label: _distribution(pairs) for label, pairs in found.items()})


def _distribution(pairs):
    found = Distribution(pairs)
    chances = [chance for _, chance in found.chances]
    return known(found if exact(*chances) and sum(chances) == 1 and min(chances) > 0 else None)


def printed_laws(statement, table):
    """The distributions of the variables of `random`, as far as they are understood."""
    names = [word for word in free_names(*statement.assumptions) if word.startswith(LAW)] if table else []
    found = {word: maybe(_law, word.removeprefix(LAW).split(","), table) for word in names}
    return {word: law for word, law in found.items() if law is not None}


def _setting(table, explanation):
    rows = [row for row in table[1:] if row[0] != "R"]
    columns = [place for place, head in enumerate(table[0]) if place > 2 and not head.startswith("times")]
    labels = zip(*("".join(row[place] for place in columns) for row in rows), strict=True)
    members = [finite_set(f"p{row[0]}" for row, a in zip(rows, h, strict=True) if a == "1") for h in labels]
    chances = [((f"p{row[0]}", row[1] == "1"), Fraction(row[2])) for row in rows]
    values = {"X": space(max(int(row[0]) for row in rows)), "D": Distribution(chances)}
    if (listed := re.search(r"H is \{(.*?)\}", explanation)) and (
        "…" in listed[1] or listed[1].count(",") + 1 == len(members)
    ):
        values["H"] = finite_set(members)
    if len(members) == 1 or "erm is the first" in explanation:
        values["#ties"] = "first"
    roles = re.findall(r"(\w+) is [a-z]+(\d+)\b", explanation)
    return values | {word: members[int(n) - 1] for word, n in roles if int(n) <= len(members)}


def is_distribution(table):
    chances = [Fraction(row[2]) for row in table[1:] if row[0] != "R"]
    return sum(chances) == 1 and min(chances) >= 0


def has_setting(table):
    """Whether it is a table of examples with the labels of each hypothesis. No other is read."""
    rows = [row for row in table[1:] if row[0] != "R"]
    is_labelled = all(re.fullmatch(r"\d+ (0|1|any) -?[\d/]+ [01][\d ]*", " ".join(row)) for row in rows)
    return bool(rows) and tuple(table[0][:3]) == HEADING and is_labelled


def printed_worlds(statement, numbers, table, explanation):
    """Those that it may mean. A name whose value is not printed, or not understood, is left without one."""
    variables = free_names(*statement.assumptions, statement.conclusion)
    stems = [word.split("#")[0] for word in variables]
    declared = [tree for tree in statement.assumptions if tree[0] == "in" and tree[1][0] == "name"]
    objects = {
        tree[1][1] for tree in declared if tree[2][0] != "constant" and tree[2][1] not in ("list", "range")
    }
    values = {
        word: numbers[stem]
        for word, stem in zip(variables, stems, strict=True)
        if stem in numbers and stems.count(stem) == 1 and word not in objects
    }
    if has_setting(table):
        return [_setting(table, explanation) | values]
    if ERROR_FREE in explanation and numbers.get("|H|", 1) == 1:
        names = ["best", *(tree[1][1] for tree in declared if tree[2] == ("name", "H"))]
        roles = "H is {h1}. " + ", ".join(f"{word} is h1" for word in names)
        return [_setting(((*HEADING, "h1"), ("1", y, "1", y)), roles) | values for y in "01"]
    return [values]
