"""A text of definitions and one claim, read into statements: the claim's own, and those of its steps."""

import re
from contextlib import suppress
from dataclasses import dataclass

from .arithmetic import SIGNS
from .iteration import read_iteration
from .kinds import DIMENSIONS, SPACES
from .latex import tokens_of
from .learning import SIZES, TIE_RULES
from .limits import NoOpinion
from .random_lines import read_draw, read_random
from .syntax import ALL_NUMBERS, KINDS, SAMPLE, SOURCES, Document, Reader
from .trees import call, free_names, name

OF_A_CLASS = ("finite", "countable", "measurable")
GOES_ON = {*SIGNS, "+", "-", "*", "/", ":", ",", "and", "or", "implies", "iff"}


@dataclass(frozen=True)
class Statement:
    """The setting is among the assumptions. Their order means nothing."""

    assumptions: tuple
    conclusion: tuple
    sees_order: bool


def logical_lines(text):
    """(Indentation, tokens), with lines that go on joined up."""
    lines, is_open = [], False
    for line in text.splitlines():
        if tokens := tokens_of(line.partition("#")[0]):
            if is_open or tokens[0] in (*GOES_ON - {"-"}, "by"):
                # The rule after one link of a chain must not hide the next link.
                earlier = lines[-1][1]
                earlier[earlier.index("by") if "by" in earlier else len(earlier) :] = tokens
            else:
                lines.append((len(line) - len(line.lstrip()), tokens))
            whole = lines[-1][1]
            is_open = whole[-1] in GOES_ON or sum(map(whole.count, "([{")) > sum(map(whole.count, ")]}"))
    return [(indent, tokens[: tokens.index("by")] if "by" in tokens else tokens) for indent, tokens in lines]


def _is_hoisted(members):
    """A quantifier over an infinite set is never seen true, but a claim with a variable is."""
    match members:
        case ("bind", "those", _, whole, _):
            return whole == ALL_NUMBERS
        case ("call", word, *_):
            return word not in ("list", "range")
    return members[0] == "constant"


def _declared(variable, members):
    if members[:4] == ("bind", "those", variable, ALL_NUMBERS):
        return members[4]
    return ("in", name(variable), members)


class _Context:
    def __init__(self, document, scope, assumptions):
        self.document, self.scope, self.assumptions = document, dict(scope), list(assumptions)

    def reader(self, tokens):
        return Reader(tokens, self.document, self.scope)

    def formulas(self, tokens):
        reader = self.reader(tokens)
        return [tree for trees in reader.listed(reader.statements, ";", "") for tree in trees]

    def let(self, tokens):
        reader = self.reader(tokens[1:])
        variables = list(reader.listed(reader.parameter, ",", ")")) if reader.take("(") else []
        reader.need("=")
        body = reader.closed(reader.formula(), "")
        self.scope[tokens[0]] = ("let", variables, body) if variables else body
        self.document.sequences.update(tokens[:1] if variables else ())

    def given(self, tokens):
        reader = self.reader(tokens)
        words, losses = set(), None
        while word := reader.take(*OF_A_CLASS, "realizable", "H", "X", "loss", ",", ";", "on", "="):
            if word == "loss":
                self.scope["#loss"], losses = name("#loss"), reader.members()
            elif word == "on" or (word == "=" and "X" in words):
                self.scope["X"] = reader.kind()
            elif word == "=":
                self.scope["H"] = reader.formula()
                self.scope["X"] = self.document.points or name("X")
            words.add(word)
        reader.need("")
        points, family = (self.scope.get(word, name(word)) for word in "XH")
        target = [name("f")] if "realizable" in words else []
        self.assumptions += [("in", name("m"), ("constant", SIZES)), *[("in", f, family) for f in target]]
        self.assumptions.append(("in", name("D"), call("distributions", points, *target)))
        if losses is not None:
            for kind in ("examples", "hypotheses"):
                losses = call("functions", KINDS[kind](points, None), losses)
            self.assumptions.append(("in", name("#loss"), losses))
        if "H" in words:
            self.scope["erm"] = call(
                "erm", self.reader([]).current("#loss"), family, name("D"), name("#ties"), SAMPLE
            )
            self.assumptions += [("in", family, KINDS["classes"](points, None))] * (family == name("H"))
            self.assumptions += [("bind", "exists", "h", family, ("constant", True))] * (not target)
            self.assumptions += [call(word, family) for word in OF_A_CLASS if word in words]

    def declare(self, word, tokens):
        reader = self.reader(tokens)
        self.assumptions += read_random(reader) if word == "random" else read_draw(reader)
        self.scope = reader.scope

    def statement(self, conclusion):
        assumptions = list(self.assumptions)
        while conclusion[:2] == ("bind", "forall") and _is_hoisted(conclusion[3]):
            assumptions.append(_declared(*conclusion[2:4]))
            conclusion = conclusion[4]
        unsaid = {"X": ("constant", SPACES), "#ties": ("constant", TIE_RULES)}
        unsaid |= dict.fromkeys(sorted(self.document.dimensions), ("constant", DIMENSIONS))
        unsaid |= dict.fromkeys(sorted(self.document.undeclared), KINDS["sequences"]())
        if "erm" in self.scope:
            unsaid["best"] = call("best members", *map(self.reader([]).current, ("#loss", "H", "D")))
        unsaid |= {one.outcome: call("outcomes", one.law) for one in self.scope.get(SOURCES, ())}
        declared = [tree[1] for tree in assumptions if tree[0] == "in"]
        if name("D") in declared and SAMPLE not in declared:
            unsaid["S"] = call("possible samples", name("D"), name("m"))
        used = free_names(*assumptions, conclusion)
        assumptions += [("in", name(word), members) for word, members in unsaid.items() if word in used]
        return Statement(tuple(assumptions), conclusion, self.document.sees_order)

    def steps(self, lines):
        """A block is left at `fix`, `suppose` or `take`: these bring conditions that no line states."""
        while lines:
            (indent, (word, *rest)), *lines = lines
            end = next((place for place, line in enumerate(lines) if line[0] <= indent), len(lines))
            block, lines = lines[:end], lines[end:]
            if word in ("fix", "suppose", "take", "cite", "iterate"):
                return
            if word == "let":
                self.let(rest)
            elif word == "draw":
                self.declare(word, rest)
            elif word == "case":
                assumptions = [*self.assumptions, *self.formulas(rest)]
                yield from _Context(self.document, self.scope, assumptions).steps(block)
            elif word == "obtain":
                reader = self.reader(rest)
                self.assumptions += [_declared(*pair) for pair in reader.closed(reader.ranges(), ":")]
                self.scope = reader.scope
                self.assumptions.append(reader.formula())
            else:
                yield self.statement(self.formulas(rest[2:] if word == "have" else [word, *rest])[0])


def read_claim(text):
    """The claim's statement, and then those of as many steps as can be read."""
    lines = logical_lines(text)
    declared = {
        name
        for _, tokens in lines
        for name in re.findall(r"(?:assume|;) (\w+) in (?:sequences|R \^|[^;]*->)", " ".join(tokens))
    }
    statements = _statements(text, lines, document := Document(sequences=set(declared)))
    if undeclared := document.undeclared:  # `c_1` may stand before the `c_j` that makes c a sequence
        return _statements(text, lines, Document(sequences=declared | undeclared, undeclared=undeclared))
    return statements


def _statements(text, lines, document):
    context, statements = _Context(document, {}, []), []
    # An assumption may declare `x` or `y` after another has used it.
    for word in re.findall(r"(?:assume|;)\W*\b(x|y|e|pi|loss|Var) +\\?(?:in|subset)", text):
        context.scope[word] = name(word)
    for place, (_, (word, *rest)) in enumerate(lines):
        if word == "define":
            document.definitions[rest[0]] = rest[1:]
        elif word == "class":
            document.classes[rest[0]] = " ".join(rest[2:])
        elif word == "given":
            context.given(rest)
        elif word == "assume":
            context.assumptions += context.formulas(rest)
        elif word == "let":
            context.let(rest)
        elif word in ("random", "draw"):
            context.declare(word, rest)
        elif word == "iterate":
            context.scope |= read_iteration(context.reader(rest))
        elif word == "show":
            statements.append(context.statement(goal := context.formulas(rest)[0]))
        elif word == "proof" and statements:
            while goal[0] == "implies":
                context.assumptions.append(goal[1])
                goal = goal[2]
            with suppress(NoOpinion):
                for step in context.steps(lines[place + 1 :]):
                    statements.append(step)
            break
        elif word not in ("claim", "expect"):
            raise NoOpinion
    if not statements:
        raise NoOpinion
    return statements


def read_term(text):
    return _Context(Document(), {}, []).formulas(tokens_of(text))[0]
