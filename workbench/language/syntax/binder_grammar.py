"""The grammar of what binds names: ranges, kinds of things, and the forms that are built from them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise, takewhile

from ...faults import InputError, Place
from ..operators import ATOM, IFF, RANGE
from .names import BINDING_FUNCTIONS, FUNCTIONS, KIND_WORDS, NUMBER_SETS, RESERVED, UNARY, stem, subscript
from .tokens import RELATIONS, Token
from .tree import Cursor, Node, Role, Vocabulary

Ranges = list[tuple[Node, ...]]  # each name, with its range if it has one

_MAX_KIND_DEPTH = 20
AVERAGES = {"P": "prob", "Pr": "prob", "E": "mean", "𝔼": "mean", "Var": "variance", "𝕍": "variance"}
_COINS = ("Bernoulli", "Bern", "Ber")
_UNIFORM = ("Uniform", "Unif")


class BinderGrammar(Cursor, ABC):
    def __init__(self, tokens: Sequence[Token], whole: Place, vocabulary: Vocabulary) -> None:
        super().__init__(tokens, whole)
        self.vocabulary = vocabulary
        self.roles: dict[str, Role] = {}  # of the bound names
        self.stops: tuple[str, ...] = ()  # the words that end an expression here, and are names elsewhere
        self.in_bars = ""  # the sign that would close them
        self.in_domain = False  # whether a `->` ends the expression, and starts no class

    @abstractmethod
    def expression(self, level: int = IFF) -> Node: ...

    def role(self, name: str) -> Role:
        return self.roles.get(name) or self.vocabulary.role(name)

    def _is_word(self, token: Token, word: str) -> bool:
        return token.means(word) and self.role(word) == Role.UNKNOWN

    @contextmanager
    def binding(self, ranges: Ranges, role: Role | None = None) -> Iterator[None]:
        outer = self.roles
        self.roles = outer | {name.text: role or self._role_within(*limit) for name, *limit in ranges}
        try:
            yield
        finally:
            self.roles = outer

    def _role_within(self, limit: Node | None = None) -> Role:
        if limit is None or limit.kind == "chain":
            return Role.NUMBER
        if not self._holds_numbers(limit.children[1]):
            return Role.OBJECT
        return Role.NUMBER if limit.kind == "in" else Role.NUMBERS

    def _holds_numbers(self, members: Node) -> bool:
        """Whether that is plain to see. If not, `u(…)` is an application, and refused for a number."""
        if members.kind == "name":
            role = self.role(members.text)
            return role == Role.NUMBERS or (members.text in NUMBER_SETS and role != Role.OBJECT)
        if members.kind != "set" or not members.children:
            return members.kind in ("range", "tuple", "set")
        first = members.children[0]
        if first.kind == "name":
            return self.role(first.text) not in (Role.OBJECT, Role.NUMBERS)
        if first.kind in ("call", "binder"):
            return first.text in FUNCTIONS.union(UNARY, "R")
        return first.kind in ("number", "operation", "bars")

    def name(self, purpose: str) -> Node:
        if self.next.kind != "name" or self.next.text in RESERVED:
            raise self.missing(purpose)
        return self.node("name", self.take().text, self.at - 1)

    def links(self) -> list[Node]:
        """Relations, each followed by its right side."""
        found = []
        while relation := self.accept(*RELATIONS):
            found += [Node("relation", RELATIONS[relation.text], relation.place), self.expression(RANGE)]
        return found

    def memberships(self, start: int, *subjects: Node) -> list[Node]:
        """Take the `in …` or `subset …` ahead, and say it of each subject."""
        relation, members = self.take().text, self._members()
        return [self.node(relation, "", start, subject, members) for subject in subjects]

    def _members(self, depth: int = 0) -> Node:
        """A set or a kind of things, or the functions from one to another."""
        start = self.at
        found = self._kind_or_set(depth)
        if not self.accept("->"):
            return (
                self.node("name", self.last.text, start)
                if found.kind == "kind" and found.text == "R" and not depth
                else found
            )
        if depth > _MAX_KIND_DEPTH:
            raise InputError(f"this has more than {_MAX_KIND_DEPTH} arrows", self.last.place)
        return self.node("kind", "->", start, found, self._members(depth + 1))

    def _kind_or_set(self, depth: int) -> Node:
        start, token = self.at, self.next
        is_free = token.kind == "name" and self.role(token.text) not in (Role.OBJECT, Role.NUMBERS)
        is_free &= not (token.means("examples") and self.vocabulary.is_own(token.text))
        if is_free and token.means("R", "ℝ") and self.ahead(1).means("^"):
            self.at += 2
            size = self._before_arrow(ATOM)
            if size.is_operation("mul") and size.alias == "×":
                return self.node("kind", "matrices", start, *size.children)
            return self.node("kind", "^", start, size)
        if token.means("matrices") and self.role(token.text) == Role.UNKNOWN and self.ahead(1).means("("):
            _, opening, rows = self.take(), self.take(), self.expression()
            self.expect(",", "between the two sizes of a matrix")
            columns = self.expression()
            self.close(opening)
            return self.node("kind", "matrices", start, rows, columns)
        if (
            is_free
            and token.means("R", "ℝ", *KIND_WORDS)
            and not self.ahead(1).means("union", "intersect", "..", *"(+-*/")
        ):
            return self.node("kind", NUMBER_SETS.get(self.take().text, token.text), start)
        inside = [self.tokens[index] for index in self.enclosed_by(start)] if token.means("(") else []
        if (
            inside
            and (inside[0].means("(", *NUMBER_SETS, *KIND_WORDS) or _is_a_family(inside))
            and not any(t.means(",") for t in inside)
        ):
            is_kind = len(inside) == 1 or any(t.means("->", "^") for t in inside)
            if is_kind and self.role(inside[0].text) == Role.UNKNOWN:
                with self._in_brackets():
                    return self._members(depth + 1)
        # `x -> x >= a` and `(x, y) -> …` are classes, but `N -> R` and `1..n -> R` are not.
        names = inside[::2] or [token]
        is_class = not depth and all(t.kind == "name" and t.text not in NUMBER_SETS for t in names)
        is_class &= self.role(token.text) not in (Role.OBJECT, Role.NUMBERS) and (
            bool(inside) or self.ahead(1).means("->")
        )
        return self.expression(RANGE) if is_class else self._before_arrow(RANGE)

    def _before_arrow(self, level: int) -> Node:
        outer, self.in_domain = self.in_domain, True
        found = self.expression(level)
        self.in_domain = outer
        return found

    def kind(self) -> Node | None:
        """A kind of things, if one stands here. Otherwise the cursor may have moved."""
        found = self._members(1) if self.next.means("(", "R", "ℝ", *KIND_WORDS) else None
        return found if found is not None and found.kind == "kind" else None

    def _names_before(self, *signs: str) -> list[Node]:
        """Take `a, b, c` if one of the signs follows it. Otherwise take nothing."""
        count = 0
        while self.ahead(count).kind == "name" and self.ahead(count + 1).means(","):
            count += 2
        if self.ahead(count).kind != "name" or not self.ahead(count + 1).means(*signs):
            return []
        names = [self.name("a name")]
        while self.accept(","):
            names.append(self.name("a name"))
        return names

    def ranges(self) -> Ranges:
        """Each name that a binder introduces, with its range if it has one."""
        start, names = self.at, self._names_before(":", ";", "", "in", "subset", *RELATIONS)
        if names and self.next.means(":", ";", ""):
            return [(name,) for name in names]
        if names and self.next.means("in", "subset"):
            return list(zip(names, self.memberships(start, *names), strict=True))
        if self.next.kind == "end" or self.next.means(":"):
            raise self.missing("a name to bind")
        firsts = names or [self.expression(RANGE)]
        links = self.links()
        if names and len(links) == 2:
            return [(name, self.node("chain", "", start, name, *links)) for name in names]
        if len(firsts) != 1 or len(links) != 4 or links[1].kind != "name":
            raise InputError("write the range as `x in S:`, `x > 0:` or `0 < x < 1:`", self.since(start))
        if names and names[0].text != "pi":
            raise self._two_bound_names(start, names[0].text, links[1].text)
        return [(links[1], self.node("chain", "", start, *firsts, *links))]

    def _two_bound_names(self, start: int, first: str, middle: str) -> InputError:
        word = "exists" if self.tokens[start - 1].means("exists", "obtain") else "forall"
        rest = f"{self.spelled(start)} {'and' if word == 'exists' else 'implies'} …"
        return InputError(
            f"this range has two readings; write `{word} {first}, {middle}: {rest}` to bind both names, "
            f"or `{word} {middle}: {rest}` to bind `{middle}` alone",
            self.since(start),
        )

    def _bound(self, binder: str, start: int, ranges: Ranges, body: Node) -> Node:
        for parts in reversed(ranges):
            body = self.node("binder", binder, start, *parts, body)
        return body

    def _colon_ahead(self) -> bool:
        """Whether the bracket ahead has a colon of its own."""
        for index in self.enclosed_by(self.at):
            if self.tokens[index].means(":", "forall", "exists"):
                return self.tokens[index].means(":")
        return False

    @contextmanager
    def _in_brackets(self) -> Iterator[None]:
        opening = self.take()
        outer, self.in_bars = self.in_bars, ""
        yield
        self.close(opening)
        self.in_bars = outer

    def _binding_call(self, name: str, start: int) -> Node | None:
        """The rest of `sum(i in T: …)`, `under(D: …)`, `P[u: …]` and their like, if this is one."""
        if name == "sum" and not self.next.means("("):
            raise self.missing("`(` after `sum`, as in `sum(i in 0..d: …)`")
        is_binder = name in BINDING_FUNCTIONS or (name == "prod" and self.role(name) == Role.UNKNOWN)
        if name == "sum" or (is_binder and self.next.means("(") and self._colon_ahead()):
            return self._bracketed_binder(name, start)
        if name == "under" and self.next.means("(") and self._colon_ahead():
            with self._in_brackets():
                distribution = self.expression()
                self.expect(":", "after the distribution")
                body = self.expression()
            return self.node("under", "", start, distribution, body)
        if name in AVERAGES and self.next.means("[", "(", "{"):
            if self._colon_ahead():
                head = takewhile(lambda i: not self.tokens[i].means(":"), self.enclosed_by(self.at))
                is_drawn = any(self.tokens[i].means("~") for i in head)
                return self._drawn(name, start) if is_drawn else self._fresh(name, start)
            holds_event = any(self.tokens[i].means(*RELATIONS, "in") for i in self.enclosed_by(self.at))
            if name == "P" and holds_event and self.role(name) not in (Role.OBJECT, Role.NUMBERS):
                raise InputError(
                    "write `Pr[…]` for a probability over the sample, or `P[u: …]` for a fresh point `u`",
                    self.last.place,
                )
        return None

    def _bracketed_binder(self, word: str, start: int) -> Node:
        with self._in_brackets():
            ranges = self.ranges()
            if len(ranges) > 1 and word in ("set", "some"):
                raise InputError("only one name can be bound here", ranges[1][0].place)
            self.expect(":", "before the terms of the sum" if word == "sum" else "after the range")
            with self.binding(ranges):
                body = self.expression()
        return self._bound(word, start, ranges, body)

    def _fresh(self, word: str, start: int) -> Node:
        """`E[V: …]` for random variables, and `E[u, v: …]` for a fresh example."""
        with self._in_brackets():
            names = [self.name("a random variable, or a name for the fresh point")]
            while self.accept(","):
                names.append(self.name("another name"))
            self.expect(":", f"as in `{word}[V: …]` or `{word}[u, v: …]`")
            fresh: Ranges = [(name,) for name in names if not self.vocabulary.is_random(name.text)]
            with self.binding(fresh, Role.OBJECT):
                body = self.expression()
        return self.node("fresh", AVERAGES[word], start, *names, body)

    def _drawn(self, word: str, start: int) -> Node:
        with self._in_brackets():
            heads = self.draws()
            self.expect(":", "after the distribution")
            with self._drawing(heads):
                body = self.expression()
        return self.node("drawn", AVERAGES[word], start, *heads, body)

    def draws(self) -> list[Node]:
        """`S, V ~ D^m, sigma`: each name, with the distribution that follows it if one does."""
        heads: list[Node] = []
        names: list[Node] = []
        while not (heads or names) or self.accept(","):
            start = self.at
            names.append(self.name("the name of a random variable"))
            if self.accept("~"):
                law = self.law()
                heads += [self.node("draw", "", start, name, law) for name in names]
                names = []
        return heads + names

    def law(self) -> Node:
        """What follows `~`. A set stands for the uniform distribution on it."""
        if self.role(self.next.text) == Role.UNKNOWN:
            if self.next.means(*_COINS):
                self.tokens[self.at] = self.next._replace(text="bernoulli")
            elif self.next.means(*_UNIFORM) and any(self.ahead(steps).means("{") for steps in (1, 2)):
                self.take()
        return self.expression(RANGE)

    @contextmanager
    def _drawing(self, heads: Sequence[Node]) -> Iterator[None]:
        with ExitStack() as stack:
            for name, law in (head.children for head in heads if head.kind == "draw"):
                is_number = (law.kind, law.text) in (("call", "bernoulli"), ("set", ""))
                if not self.vocabulary.is_random(name.text):
                    stack.enter_context(self.binding([(name,)], Role.NUMBER if is_number else Role.OBJECT))
            yield

    def indexed_name(self) -> tuple[Node, Node | None]:
        """`U`, or `Z[i]` with its index."""
        token, name = self.next, self.name("the name of a random variable")
        if len(token.below) == 1 and any(
            word.means("for") and index.means(token.below[0].text)
            for word, index in pairwise(self._rest_of_statement())
        ):
            return name._replace(text=token.base), Node("name", token.below[0].text, token.place)
        if (opening := self.accept("[")) is None:
            if subscript(name.text) and any(word.means("for") for word in self._rest_of_statement()):
                member = f"{stem(name.text)}[{subscript(name.text)}]"
                raise InputError(f"in plain text `{name.text}` is one name; write `{member}`", name.place)
            return name, None
        index = self.name("a name for the index")
        self.close(opening)
        return name, index

    def _rest_of_statement(self) -> Iterator[Token]:
        return takewhile(lambda token: not token.means(";"), self.tokens[self.at :])

    def _built_set(self) -> Node | None:
        """`{u in T: P}` or `{TERM for k in T}`, if the brace ahead opens one."""
        start = self.at
        word = next((i for i in self.enclosed_by(start) if self._is_word(self.tokens[i], "for")), None)
        if word is None or word == start + 1 or self.tokens[word + 1].text in (*RESERVED, *"+*/^,}"):
            return self._bracketed_binder("set", start) if self._colon_ahead() else None
        with self._in_brackets():
            # The range comes first, since it tells how to read the term.
            self.at = word + 1
            ranges = self.ranges()
            if len(ranges) > 1:
                raise InputError("only one name can be bound here", ranges[1][0].place)
            end, self.at = self.at, start + 1
            with self.binding(ranges):
                member = self._before("for")
            self.at = end
        return self._bound("image", start, ranges, member)

    def _before(self, word: str) -> Node:
        """An expression, and the word that ends it."""
        outer, self.stops = self.stops, (*self.stops, word)
        if self.next.means(word):
            raise self.missing("a term")
        found = self.expression()
        self.stops = outer
        self.expect(word, "here")
        return found

    def _conditional_ahead(self) -> bool:
        return self._is_word(self.next, "if") and any(token.means("then") for token in self.tokens[self.at :])

    def _conditional(self) -> Node:
        start = self.at
        self.take()
        parts = self._before("then"), self._before("else"), self.expression()
        return self.node("conditional", "", start, *parts)


def _is_a_family(tokens: Sequence[Token]) -> bool:
    """As `1..n -> X` is."""
    return tokens[0].kind == "number" and all(any(t.means(sign) for t in tokens) for sign in ("..", "->"))
