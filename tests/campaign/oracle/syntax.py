"""Formulas, read from tokens into trees. Each bound name is made unique, so that nothing is captured."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from .arithmetic import SIGNS
from .kinds import INTEGERS, NATURALS, REALS
from .latex import Subscripted, tokens_of
from .limits import NoOpinion
from .trees import call, free_names, name
from .words import BINDERS, CALLS, UNWRITTEN

KEYWORDS = {"and", "or", "not", "implies", "iff", "in", "subset", "then", "else", "for", "where", "by"}
KEYWORDS |= {"union", "intersect"}
CURRENT = ("X", "D", "H", "m", "f", "#loss")  # what a definition takes from the place where it is used
NUMBER_SETS = {"R": ("constant", REALS), "Z": ("constant", INTEGERS), "N": ("constant", NATURALS)}
ALL_NUMBERS, SAMPLE = NUMBER_SETS["R"], name("S")
ZERO_ONE = ("constant", None)  # the loss, where no other is given
SOURCES = "#sources"  # under this key a scope has what `random` and `draw` have declared
CONSTANTS = {"e": ("e",), "pi": ("pi",), "inf": ("infinity",)}
CONSTANTS |= {"true": ("constant", True), "false": ("constant", False)}
# From the current points and sample size.
KINDS = {
    "X": lambda points, _: points,
    "hypotheses": lambda points, _: call("subsets", points),
    "classes": lambda points, _: call("subsets", call("subsets", points)),
    "distributions": lambda points, _: call("distributions", points),
    "examples": lambda points, _: call("examples", points),
    "samples": lambda points, m: call("samples", points, m),
    "learners": lambda points, _: call("learners", points),
    "sequences": lambda *_: call("functions", ALL_NUMBERS, ALL_NUMBERS),
}
BUILT_IN = {
    "thresholds": "(x) -> x >= a",
    "intervals": "(x) -> a <= x <= b",
    "sine": "(x) -> sin(w*x) >= 0",
    "interval_unions(2)": "(x) -> a <= x <= b or c <= x <= d",
    "polynomials(2)": "(x) -> a*x^2 + b*x + c >= 0",
    "linear(2)": "(x, y) -> a*x + b*y >= 0",
    "linear(3)": "(x, y, z) -> a*x + b*y + c*z >= 0",
    "halfspaces(2)": "(x, y) -> a*x + b*y + c >= 0",
    "rectangles": "(x, y) -> a <= x <= b and c <= y <= d",
    # A disc written out. An empty one labels finitely many points as a distant one does.
    "discs": "(x, y) -> x^2 + y^2 <= a*x + b*y + c",
    "coordinates(2)": "(x, y) -> i = 1 and x >= 0 or i = 2 and y >= 0 where i in {1, 2}",
    "stumps(2)": "(x, y) -> i = 1 and x >= t or i = 2 and x < t or i = 3 and y >= t or i = 4 and y < t"
    " where i in 1..4",
}
WITH_A_SIZE = {"interval_unions", "polynomials", "linear", "halfspaces", "boxes", "balls", "coordinates"}
WITH_A_SIZE |= {"stumps", "parities", "conjunctions"}


def number(value):
    return ("number", Fraction(value))


def is_name(token):
    return bool(re.match("[A-Za-z]", token)) and token not in KEYWORDS


class Source(NamedTuple):
    """What is drawn independently of all else. Where it has several words, its outcome is a tuple."""

    outcome: str
    words: list
    law: tuple


@dataclass
class Document:
    """What the readers of one text share."""

    definitions: dict = field(default_factory=dict)  # the tokens after each defined name
    classes: dict = field(default_factory=lambda: dict(BUILT_IN))
    names_made: int = 0
    sees_order: bool = False  # whether a formula looks into a sample
    has_matrices: bool = False  # then `^T` is a transpose
    points: tuple | None = None  # those of the last class or definition that fixes them
    dimensions: set = field(default_factory=set)  # the names that stand after `R^`
    sequences: set = field(default_factory=set)  # the names on which a subscript is an index
    undeclared: set = field(default_factory=set)  # those that only a bound subscript shows to be sequences


class Reader:
    def __init__(self, tokens, document, scope=()):
        self.tokens, self.document, self.scope = [*tokens, "", "", ""], document, dict(scope)

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def need(self, *wanted):
        if (token := self.take(*wanted)) is None:
            raise NoOpinion
        return token

    def name(self):
        if not is_name(self.tokens[0]):
            raise NoOpinion
        return self.tokens.pop(0)

    def current(self, word):
        return self.scope.get(word, ZERO_ONE if word == "#loss" else name(word))

    def listed(self, read, separator, end=None):
        items = [read()]
        while self.take(separator):
            items.append(read())
        if end is not None:
            self.need(end)
        return tuple(items)

    def closed(self, tree, end):
        self.need(end)
        return tree

    def joined(self, read, *operators):
        tree = read()
        while operator := self.take(*operators):
            tree = (operator, tree, read())
        return tree

    def ahead(self, *wanted):
        """Where one of these first stands, outside brackets and before the present bracket closes."""
        depth = 0
        for place, token in enumerate(self.tokens):
            if depth == 0 and token in wanted:
                return place
            depth += (token in ("(", "[", "{", "⟨")) - (token in (")", "]", "}", "⟩"))
            if depth < 0:
                break
        return None

    def formula(self):
        tree = self.implication()
        return ("=", tree, self.implication()) if self.take("iff") else tree

    def statements(self):
        """A formula; or `a, b in T`, which is one for each name."""
        if self.tokens[1] != "," or not is_name(self.tokens[0]):
            return [self.formula()]
        things, members = self.listed(self.term, ","), self.members()
        return [("in", thing, members) for thing in things]

    def implication(self):
        tree = self.joined(lambda: self.joined(self.negation, "and"), "or")
        return ("implies", tree, self.implication()) if self.take("implies") else tree

    def negation(self):
        if self.take("not"):
            return ("not", self.negation())
        if word := self.take("forall", "exists"):
            return self.binder(word, self.formula)
        left, tree = self.span(), None
        if self.tokens[:2] == ["not", "in"] and self.take("not"):
            return ("not", ("in", left, self.members()))
        if self.tokens[0] in ("in", "subset"):
            return ("in", left, self.members())
        while relation := self.take(*SIGNS):
            link = (relation, left, left := self.span())
            tree = link if tree is None else ("and", tree, link)
        return tree or left

    def fresh(self, word):
        """The sample keeps its name, since a `let` speaks of whichever sample is drawn round it."""
        self.document.names_made += 1
        return word if word == "S" else f"{word}#{self.document.names_made}"

    def ranges(self):
        """Take `a, b in T`, `x > 0` or `0 < x < 1`, and bind the names. Gives (variable, set) pairs."""
        start, end = self.ahead(*SIGNS), self.ahead(":", ";", "")
        signs = [token for token in self.tokens[:end] if token in SIGNS]
        if start is not None and end is not None and start < end and self.tokens[1] not in ("in", "subset"):
            word = self.tokens[0 if len(signs) == 1 else start + 1]
            if not is_name(word) or "," in self.tokens[:start]:
                raise NoOpinion
            self.scope[word] = name(variable := self.fresh(word))
            return [(variable, ("bind", "those", variable, ALL_NUMBERS, self.negation()))]
        words = self.listed(self.name, ",")
        members = self.members() if self.tokens[0] in ("in", "subset") else ALL_NUMBERS
        self.scope |= {word: name(self.fresh(word)) for word in words}
        return [(self.scope[word][1], members) for word in words]

    def binder(self, word, read_body):
        outer, self.scope = self.scope, dict(self.scope)
        ranges = self.closed(self.ranges(), ":")
        tree, self.scope = read_body(), outer
        for variable, members in reversed(ranges):
            tree = ("bind", word, variable, members, tree)
        return tree

    def inside(self, meanings, read):
        outer, self.scope = self.scope, self.scope | meanings
        tree, self.scope = read(), outer
        return tree

    def members(self):
        """The set after `in`, or the set of subsets after `subset`."""
        relation = self.need("in", "subset")
        members = self.space()
        return members if relation == "in" else call("subsets", members)

    def space(self):
        if self.tokens[0] == "(" and Reader(self.tokens[1:], self.document).ahead("->") is not None:
            found = self.take("(") and self.closed(self.space(), ")")
        else:
            found = self.kind() or self.interval() or self.span()
        return call("functions", found, self.space()) if self.take("->") else found

    def kind(self):
        word, after = self.tokens[:2]
        if word == "R" and after == "^":
            self.take("R"), self.take("^")
            is_latex, size = self.tokens[0] == "⟨", self.primary()
            if is_latex and size[0] == "*":  # it may be the cross between a matrix's sizes
                raise NoOpinion
            self.document.dimensions.update(free_names(size) if size[0] == "name" else ())
            found = ALL_NUMBERS if size == number(1) else call("tuples", ALL_NUMBERS, size)
        elif word == "matrices" and after == "(":
            self.take(word), self.take("(")
            sizes = self.listed(self.term, ",", ")")
            if len(sizes) != 2 or number(1) in sizes:  # a single row or column may pass for a vector
                raise NoOpinion
            self.document.dimensions.update(size[1] for size in sizes if size[0] == "name")
            found, self.document.has_matrices = call("matrices", *sizes), True
        elif word in NUMBER_SETS and after not in ("..", "+", "-", "*", "/"):
            found = NUMBER_SETS[self.name()]
        elif word in KINDS and word not in (*self.scope.keys() - {"X"}, *self.document.definitions):
            found = KINDS[self.name()](self.current("X"), self.current("m"))
        else:
            return None
        return call("functions", found, self.space()) if self.take("->") else found

    def interval(self):
        opening, inner = self.tokens[0], Reader(self.tokens[1:], self.document)
        if opening not in ("(", "[") or inner.ahead(",") is None:
            return None
        self.take(opening)
        low, high = self.listed(self.term, ",")
        x, closing = self.fresh("x"), self.need(")", "]")
        above, below = ("<" if bracket in "()" else "<=" for bracket in (opening, closing))
        return ("bind", "those", x, ALL_NUMBERS, ("and", (above, low, name(x)), (below, name(x), high)))

    def span(self):
        tree = self.term()
        while word := self.take("union", "intersect"):
            tree = call(word, tree, self.term())
        if not self.take(".."):
            return tree
        end = self.term()
        return call("from", tree) if end == CONSTANTS["inf"] else call("range", tree, end)

    def term(self):
        return self.joined(self.product, "+", "-")

    def product(self):
        tree = self.factor()
        while True:
            is_beside = (
                is_name(self.tokens[0]) or self.tokens[0] in ("(", "⟨", "∑") or self.tokens[0][:1].isdigit()
            )
            if not (operator := self.take("*", "/") or (is_beside and "*")):
                return tree
            tree = (operator, tree, self.factor())

    def factor(self):
        if self.take("-"):
            return ("-", number(0), self.factor())
        takes_arguments = is_name(self.tokens[0]) or self.tokens[0] in ("(", "{")
        tree, is_applied = self.primary(), False
        while takes_arguments and (opening := self.take("(", "[")):
            tree, is_applied = (
                ("apply", tree, self.closed(self.formula(), ")" if opening == "(" else "]")),
                True,
            )
        if self.take("!"):
            tree, is_applied = call("factorial", tree), False
        if not self.take("^"):
            return tree
        if self.document.has_matrices and self.take("T"):
            return call("transpose", tree)
        if self.document.has_matrices and self.tokens[:4] == ["(", "-", "T", ")"]:
            del self.tokens[:4]
            return ("^", call("transpose", tree), number(-1))
        if self.tokens[:3] == ["⟨", "⊤", "⟩"]:
            del self.tokens[:3]
            return call("dot", tree, self.factor())
        return (*tree, self.factor()) if is_applied else ("^", tree, self.factor())

    def primary(self):
        if self.tokens[0][:1].isdigit():
            return number(self.tokens.pop(0))
        if self.take("⟨"):
            return self.closed(self.formula(), "⟩")
        if self.take("∑"):
            return self.binder(self.name(), self.product)
        if self.take("|"):
            return self.closed(call("abs", self.span()), "|")
        if self.take("{"):
            return self.closed(self.braces(), "}")
        if self.take("if"):
            condition = self.closed(self.formula(), "then")
            return ("if", condition, self.closed(self.formula(), "else"), self.formula())
        if not self.take("("):
            return self.word(self.name())
        if (end := self.ahead(")")) is not None and self.tokens[end + 1] == "->":
            return self.family()
        parts = self.listed(self.formula, ",", ")")
        return parts[0] if len(parts) == 1 else call("point", *parts)

    def braces(self):
        if (middle := self.ahead("for")) is not None:
            end = self.ahead("}")
            self.tokens[:end] = [*self.tokens[middle + 1 : end], ":", *self.tokens[:middle]]
            return self.binder("image", self.formula)
        if self.tokens[1] in ("in", "subset"):
            return self.binder("those", self.formula)
        if self.ahead("..") is not None:
            return self.span()
        return call("list", *(() if self.tokens[0] == "}" else self.listed(self.formula, ",")))

    def word(self, word):
        following = self.tokens[0]
        self.document.sees_order |= word == "S"
        if word in self.scope:
            return (
                self.abbreviation(*self.scope[word][1:]) if self.scope[word][0] == "let" else self.scope[word]
            )
        if isinstance(word, Subscripted) and (member := self.member(word.base, word.below)):
            return member
        if word in self.document.definitions:
            return self.defined(word)
        if word in WITH_A_SIZE and following == "(":
            word += "".join(self.tokens.pop(0) for _ in range(3))
            if word not in self.document.classes:
                raise NoOpinion
        if word in self.document.classes:
            return Reader(tokens_of(self.document.classes[word]), self.document).formula()
        if following == "[" and word in ("P", "Pr", "E", "Var", "x", "y") and self.take("["):
            return self.closed(self.part_of_sample(word) if word in "xy" else self.mean(word == "Var"), "]")
        if following == "(" and word in {*CALLS, *BINDERS, "under", "learner"} and self.take("("):
            return self.with_brackets(word)
        if word in CALLS and word not in UNWRITTEN:
            return call(word, self.factor())
        if word.startswith("log"):  # to a base that is not read
            raise NoOpinion
        return CONSTANTS.get(word, name(word))

    def abbreviation(self, variables, body):
        if self.take("("):
            return ("where", variables, body, *self.listed(self.formula, ",", ")"))
        if len(variables) != 1:
            raise NoOpinion
        return ("bind", "function", variables[0], ALL_NUMBERS, body)

    def member(self, base, below):
        """`c_j` is one if c is a sequence, or if the subscript holds a bound name."""
        meanings = [self.scope.get(token, ("",)) for token in below]
        if base not in self.document.sequences:
            if not any(tree[0] == "name" and "#" in tree[1] for tree in meanings):
                return None
            self.document.undeclared.add(base)
        if any(is_name(a) and is_name(b) for a, b in pairwise(below)):  # two indices, or a word
            raise NoOpinion
        whole, index = (Reader(tokens, self.document, self.scope) for tokens in ([base], below))
        return ("apply", whole.primary(), index.closed(index.term(), ""))

    def with_brackets(self, word):
        if word == "under":
            distribution, variable = self.closed(self.formula(), ":"), self.fresh("D")
            tree = ("where", [variable], self.inside({"D": name(variable)}, self.formula), distribution)
        elif word == "learner":
            body = self.inside({"m": call("length", SAMPLE)}, self.formula)
            tree = ("bind", "function", "S", call("samples", self.current("X"), number(2)), body)
        elif word in BINDERS and (word not in CALLS or self.tokens[1] in ("in", "subset")):
            tree = self.binder(word, self.formula)
        else:
            tree = call(word, *map(self.current, UNWRITTEN.get(word, "")), *self.listed(self.formula, ","))
        if word == "Rhat" and len(tree) == 6:  # on another sample
            tree = call(word, tree[2], tree[5], tree[4])
        if tree[:2] == ("call", "norm") and tree[-1] == CONSTANTS["inf"]:
            tree = call("max norm", tree[2])
        if tree[:2] == ("call", "norm") and tree[3:] == (name("F"),):
            tree = call("frobenius", tree[2])
        return self.closed(tree, ")")

    def part_of_sample(self, word):
        self.document.sees_order = True
        return ("apply", ("apply", SAMPLE, self.formula()), number(1 if word == "x" else 2))

    def distribution(self):
        """What follows `~`."""
        return self._as_law(self.factor())

    def _as_law(self, tree):
        match tree:
            case ("apply", function, argument, size):
                return self._as_law(("^", ("apply", function, argument), size))
            case ("^", one, size):
                return ("bind", "independent", "#place", size, self._as_law(one))
            case ("apply", ("name", "signs"), size):
                self.document.dimensions.update(free_names(size) if size[0] == "name" else ())
                return self._as_law(("^", call("coin", *map(number, ("1/2", 1, -1))), size))
            case ("apply", ("name", "bernoulli"), chance):
                return call("coin", chance, number(1), number(0))
        return tree

    def mean(self, is_variance):
        """A probability is the mean of a truth value."""
        sources, body = self.averaged()

        def over_sources(tree):
            for source in reversed(sources):
                tree = ("bind", "mean", source.outcome, source.law, tree)
            return tree

        if not is_variance:
            return over_sources(body)
        centre = self.fresh("mean")
        return (
            "where",
            [centre],
            over_sources(("^", ("-", body, name(centre)), number(2))),
            over_sources(body),
        )

    def averaged(self):
        """The sources and the body: all that is random, what is named, a new draw, or one fresh example."""
        sample = Source("S", ["S"], call("draws", self.current("D"), self.current("m")))
        declared = self.scope.get(SOURCES, ())
        if self.tokens[1] == "~":
            word, law = self.closed(self.name(), "~"), self.closed(self.distribution(), ":")
            outcome = self.fresh(word)
            return [Source(outcome, [word], law)], self.inside({word: name(outcome)}, self.formula)
        if self.tokens[1] not in (":", ","):
            used = free_names(body := self.formula())
            return [one for one in (sample, *declared) if one.outcome in used] or [
                (*declared, sample)[0]
            ], body
        words = self.listed(self.name, ",", ":")
        mentioned = free_names(*(self.current(word) for word in words if word in self.scope or word == "S"))
        if named := [
            one for one in (sample, *declared) if one.outcome in mentioned and one.words[0] in words
        ]:
            return named, self.formula()
        example = self.fresh("z")
        parts = {word: ("apply", name(example), number(place)) for place, word in enumerate(words, 1)}
        return [Source(example, words, self.current("D"))], self.inside(parts, self.formula)

    def defined(self, word):
        """The definition is read anew at each use, among the current distribution, size and class."""
        text = Reader(self.document.definitions[word], self.document, {w: self.current(w) for w in CURRENT})
        variables, arguments = [], ()
        if text.take("("):
            variables = text.listed(text.parameter, ",", ")")
            self.need("(")
            arguments = self.listed(self.formula, ",", ")")
        if points := text.take("on") and text.kind():
            text.scope["X"] = points
        text.need("=")
        body = text.closed(text.formula(), "")
        self.document.points = points or self.document.points
        return ("where", list(variables), body, *arguments)

    def parameter(self):
        word = self.name()
        if self.tokens[0] in ("in", "subset"):
            self.members()
        self.scope[word] = name(self.fresh(word))
        return self.scope[word][1]

    def family(self):
        """The names in a class are its own."""
        coordinates = self.closed(self.listed(self.name, ",", ")"), "->")
        outer, self.scope = self.scope, {}
        body = self.formula()
        conditions = self.listed(self.formula, ";") if self.take("where") else ()
        self.scope, size = outer, len(coordinates)
        self.document.points = ALL_NUMBERS if size == 1 else call("tuples", ALL_NUMBERS, number(size))
        return ("class", [*coordinates], body, [*conditions])
