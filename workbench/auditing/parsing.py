"""One side of a link as a tree. Where the writing has two readings this takes the usual one, and says so."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache, partial
from itertools import takewhile

from .blocks import block_of
from .braces import is_unknown_macro
from .ellipses import as_limits, from_one, without_dots
from .events import as_event, is_comparison, is_event
from .matching import total_of
from .notation import (
    DIFFERENTIAL,
    binds_anew,
    is_applied,
    is_average,
    is_averaged,
    is_binomial,
    is_label,
    is_member,
    is_one_group,
    is_probability,
    is_word,
    starts_a_draw,
    unbraced,
    without_differential,
)
from .signs import (
    BINDERS,
    CLOSERS,
    CONNECTIVES,
    EXTREMES,
    FUNCTIONS,
    INDICATORS,
    INDICES,
    JOINING,
    LABELS,
    MEANS,
    OPERATORS,
    OTHER_SIGNS,
    SEPARATORS,
    STYLES,
    WORDS,
    nesting,
)
from .tokens import BLOCK
from .trees import NOTHING, ONE, Tree, bound_by, is_euler, plain_name, product_of, written

MAX_DEPTH = 60
_INDICATOR = plain_name(r"\mathbb 1")
_IN_EVENTS = {"and": "and", "且": "and", "or": "or", "或": "or", "st": ":", "suchthat": ":"}
_ENDS = frozenset(("", "+", "-", *SEPARATORS, *CLOSERS.values(), *OTHER_SIGNS)) - {"|", r"\|"}


class Unread(Exception):
    """Its message is the cause."""


class Parser:
    """Gives trees of these kinds.

    number; name (subscript, label); add, neg, mul, div, pow, transposed; function; apply (name, arguments);
    abs, norm (vector, subscript, ), dot; binder (below, above, body); mean (subscript, body); connective;
    other, for an operator or a sign of which nothing is known; list, whose text holds its separators.
    """

    def __init__(self, texts: Sequence[str], functions: Collection[str] = ()) -> None:
        self.texts, self.at, self.functions = list(texts), 0, functions
        self.is_ambiguous = False
        self._bars: list[str] = []
        self._depth = 0
        self._in_event = False

    def whole(self) -> Tree:
        tree = self.listing()
        if self.peek():
            raise Unread(f"`{shown(self.peek())}` was not expected here")
        return tree

    def peek(self, ahead: int = 0) -> str:
        return self.texts[self.at + ahead] if self.at + ahead < len(self.texts) else ""

    def take(self) -> str:
        text = self.peek()
        self.at += 1
        return text

    def accept(self, *texts: str) -> bool:
        is_there = self.peek() in texts
        self.at += is_there
        return is_there

    def listing(self) -> Tree:
        """Terms between commas, bars and relations: arguments, an event, the members of a set."""
        parts, signs = [], []
        while True:
            is_empty = self.peek() in ("", *CLOSERS.values(), *SEPARATORS - {"|", r"\|"})
            parts.append(NOTHING if is_empty else self.sum())
            connective = self._connective()
            if not connective and (self.peek() not in SEPARATORS or self._bars[-1:] == [self.peek()]):
                break
            sign = self.take().replace(r"\mid", "|")
            signs.append(connective or sign)
        return Tree("list", " ".join(signs), tuple(parts)) if signs else parts[0]

    def _connective(self, ahead: int = 0) -> str:
        """Within an event these bind more loosely than a comparison."""
        if not self._in_event:
            return ""
        if (text := self.peek(ahead)).startswith(WORDS):
            return _IN_EVENTS.get(re.sub(r"\W", "", text.removeprefix(WORDS)), "")
        return text if text in CONNECTIVES else ""

    def _event(self) -> Tree:
        outer, self._in_event, start = self._in_event, True, self.at
        tree, has_words = self.group(), any(map(self._is_prose, range(start + 1, self.at - 1)))
        self._in_event = outer
        return Tree("other", "event", (tree,)) if has_words else as_event(tree)

    def _is_prose(self, at: int) -> bool:
        """Words such as "for some" and "i.o.", which are no factors."""
        before, text, after = self.texts[at - 1 : at + 2]
        if not text.startswith(WORDS) or self._connective(at - self.at):
            return False
        words, starts_term = text.removeprefix(WORDS), before in (*CLOSERS, *JOINING, "_", "^")
        return " " in words.strip() or not (
            after in ("(", "[", "_", "^") or (starts_term and words.isalnum())
        )

    def sum(self) -> Tree:
        terms = [self.term()]
        while self.peek() in ("+", "-"):
            terms.append(self.term())
        tree = total_of(without_dots(terms, "sum"))
        if self.peek() in OTHER_SIGNS and not self._connective():
            return Tree(
                "other", self.take(), (tree, NOTHING if self.peek() in _ENDS - {"+", "-"} else self.sum())
            )
        return tree

    def term(self) -> Tree:
        if self.accept("-"):
            return Tree("neg", "", (self.term(),))
        if self.accept(r"\pm", r"\mp"):
            return Tree("other", r"\pm", (self.term(),))
        return self.term() if self.accept("+") else self.product()

    def product(self) -> Tree:
        factors = self.run()
        while self.peek() in (r"\cdot", "/"):
            sign = self.take()
            others = [self.term()] if self.peek() == "-" else self.run(before_functions=sign == "/")
            if sign == "/":
                self.is_ambiguous |= len(others) > 1
                is_norm = others[0].kind == "number" and any(n.kind == "norm" for n in others[-1].nodes[:2])
                end = 1 if is_norm else len(others)  # as in L/2 |x|^2
                factors = [Tree("div", "", (product_of(factors), product_of(others[:end]))), *others[end:]]
                self.is_ambiguous |= self._starts_factor() and others[0].kind == "number"
                factors += self.run() if self._starts_factor() else ()
            else:
                factors += others
        return product_of(without_dots(factors, "prod"))

    def run(self, before_functions: bool = False) -> list[Tree]:
        """Factors that stand side by side."""
        factors = [self.factor()]
        while self._starts_factor():
            word = self._macro_at(0)
            is_differential = word == r"\d" or (word == "d" and r"\int" in self.texts[: self.at])
            if before_functions and (
                is_differential or word in FUNCTIONS or word in BINDERS or word in (r"\int", r"\sqrt")
            ):
                break
            factors.append(self.factor())
        return factors

    def _starts_factor(self) -> bool:
        if self.peek() == r"\|" and self._bars[-1:] == ["|"] and not self._has_partner(r"\|"):
            self.texts[self.at : self.at + 1] = "|", "|"  # as in |a||b|
        text = self.peek()
        if text in ("|", r"\|"):
            return self._bars[-1:] != [text] and self._has_partner(text)
        return text not in _ENDS and text not in (r"\cdot", "/") and not self._connective()

    def _has_partner(self, bar: str) -> bool:
        """Else it is the bar of a condition."""
        depth = count = 0
        for text in self.texts[self.at :]:
            if (depth := depth + nesting(text)) < 0:
                break
            count += text == bar and not depth
        return (count - self._bars.count(bar)) % 2 == 0

    def _macro_at(self, ahead: int) -> str:
        text = self.peek(ahead)
        return (
            "\\" + re.sub(r"\W", "", text.removeprefix(WORDS)).replace("ln", "log")
            if text.startswith(WORDS)
            else text
        )

    def factor(self) -> Tree:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unread("it nests too deeply")
        tree = self.atom()
        while self.peek() in ("^", "_", "!", "'", r"\%", "|)", r"\top") and not (
            self.peek() == "|)" and "|(" in self._bars
        ):
            sign = self.take()
            if sign == "^":
                tree = self._raised(tree, self.script())
            elif sign == "_":
                below = self.script()
                is_indicator = tree == ONE and is_comparison(below)
                tree = (
                    Tree("apply", "", (_INDICATOR, below))
                    if is_indicator
                    else Tree("other", "_", (tree, below))
                )
            elif sign == r"\top":
                tree = Tree("transposed", sign, (tree,))
            elif sign == r"\%" and tree.kind == "number":  # as a decimal, which may be rounded
                tree = Tree("number", f"{Decimal(tree.text).scaleb(-2):f}")
            elif sign == r"\%":
                tree = Tree("div", "", (tree, Tree("number", "100")))
            else:
                tree = Tree("function", "!", (tree,)) if sign == "!" else Tree("other", sign, (tree,))
        if self.peek() == "|" and self.peek(1) in ("_", "^") and self._bars[-1:] != ["|"]:
            self.take()
            tree = Tree("other", "|", (tree, *self.scripts()))
        self._depth -= 1
        return tree

    def _raised(self, base: Tree, exponent: Tree) -> Tree:
        if (
            exponent.kind == "name"
            and exponent.text in (r"\top", "T")
            and exponent.parts == (NOTHING, NOTHING)
            and not (exponent.text == "T" and base.kind == "add" and base.parts[0].kind == "number")
        ):
            return Tree("transposed", exponent.text, (base,))
        if exponent.text == "()" and (base.kind == "number" or is_euler(base)):
            exponent = exponent.parts[0]
        is_mark = exponent.kind == "label" or r"\top" in exponent.letters or exponent.kind == "list"
        return Tree("other", "^", (base, exponent)) if is_mark else Tree("pow", "", (base, exponent))

    def script(self) -> Tree:
        """What follows `^` or `_`. One that is no formula is kept as it is written."""
        if self.peek() != "{":
            if re.fullmatch(r"[0-9]{2,}|[0-9]*\.[0-9]+", text := self.peek()):  # TeX takes one digit
                self.texts[self.at : self.at + 1] = text[0], text[1:]
                self.is_ambiguous = True
            if self.peek() in LABELS:
                return Tree("label", self.take())
            if self.peek() in STYLES or re.fullmatch(r"[A-Za-z]|\\text:.*", self.peek()):
                return Tree("name", self._letter(), (NOTHING, NOTHING))
            return self.atom() if self.peek() in (r"\frac", r"\sqrt") else self._part([self.take()])
        start, depth = self.at, 0
        while self.peek() and (depth := depth + (self.peek() == "{") - (self.peek() == "}")):
            self.take()
        self.take()
        return self._part(self.texts[start + 1 : self.at - 1])

    def _part(self, texts: Sequence[str]) -> Tree:
        if len(texts) == 2 and texts[0] in LABELS - {"-"} and texts[1] in ("T", r"\top"):
            return Tree("label", " ".join(texts))
        if texts and all(text in LABELS for text in texts):
            return Tree("label", " ".join(texts))
        parser = Parser(texts, self.functions)
        parser._depth = self._depth
        try:
            tree = parser.whole()
        except Unread:
            return Tree("label", " ".join(texts))
        self.is_ambiguous |= parser.is_ambiguous
        return Tree("label", "()", (tree,)) if texts[:1] == ["("] and is_one_group(texts) else tree

    def scripts(self) -> tuple[Tree, Tree]:
        """Below and above, in either order."""
        found = {"_": NOTHING, "^": NOTHING}
        while found.get(self.peek()) is NOTHING:
            sign = self.take()
            found[sign] = self.script()
        return found["_"], found["^"]

    def argument(self) -> Tree:
        """Of `\\frac` and its like."""
        tree = self.script()
        if tree.kind == "label" and not tree.parts:
            raise Unread(f"`{shown(tree.text)}` is no formula")
        return tree.parts[0] if tree.kind == "label" else tree

    def group(self) -> Tree:
        opening = self.take()
        outer, self._bars = (
            self._bars,
            [opening] if (opening[-1] == "(" and opening != "(") or opening in ("|", r"\|") else [],
        )
        inside = self.listing()
        self._bars, closing = outer, self.take()
        is_interval = inside.kind == "list" and opening + closing in ("(]", "[)")
        is_cases = opening == r"\{" and inside.kind == "block"
        matches = closing.rstrip(")") == CLOSERS.get(opening, opening).rstrip(")") if closing else is_cases
        if not (matches or is_interval):
            raise Unread(f"`{opening.rstrip('(') or opening}` is not closed")
        if opening == "{" and inside.kind == "add" and self.peek() not in _ENDS | {"^"}:
            self.is_ambiguous = True  # braces do not show in print
        return Tree("other", opening + closing, (inside,)) if is_interval else inside

    def atom(self) -> Tree:
        text, word = self.peek(), self._macro_at(0)
        if re.fullmatch(r"[0-9]*\.?[0-9]+", text):
            self.take()
            event = self._indicated("I", NOTHING) if text == "1" else None
            return Tree("number", text) if event is None else Tree("apply", "", (_INDICATOR, event))
        if text in ("(", "[", "{"):
            return self.group()
        if text in CLOSERS or text in ("|", r"\|"):
            return self._bracketed(text)
        if text.startswith(BLOCK):
            return self._block()
        if text in (r"\dots", r"\cdot"):
            return Tree("dots", self.take())
        if text in (r"\frac", r"\binom"):
            return self._fraction()
        if self.accept(r"\sqrt"):
            degree = self.group() if self.peek() == "[" else None
            root = self.argument()
            return (
                Tree("pow", "", (root, Tree("div", "", (ONE, degree))))
                if degree
                else Tree("function", "sqrt", (root,))
            )
        if word == r"\arg" and self._macro_at(1) in BINDERS:
            self.take()
            self.texts[self.at] = word = rf"\arg{self._macro_at(0)[1:]}"
        if word in FUNCTIONS:
            return self._function(word[1:])
        if word in BINDERS or word in (r"\int", r"\iint", r"\oint"):
            return self._binder(word[1:])
        if not re.fullmatch(r"[^\W\d_]|\\[A-Za-z#1].*", text, re.DOTALL) or text in _ENDS:
            raise Unread(f"`{shown(text)}` was not expected here" if text else "a term is missing at its end")
        return self._named()

    def _block(self) -> Tree:
        """One that cannot be taken apart is kept as it is written."""

        def part(texts: Sequence[str], is_event: bool = False) -> Tree:
            parser = Parser(texts, self.functions)
            parser._depth, parser._in_event = self._depth, is_event
            return as_event(parser.whole()) if is_event else parser.whole()

        text = self.take()
        with suppress(Unread):
            if block := block_of(text.removeprefix(BLOCK), part, partial(part, is_event=True)):
                return block
        return Tree("block", re.sub(r" (?![A-Za-z])|(?<![A-Za-z]) ", "", text))

    def _bracketed(self, opening: str) -> Tree:
        inside = self.group()
        is_doubled = opening == "|(" and (inside.kind, inside.text) == ("function", "abs")
        if opening.startswith(r"\|") or is_doubled:
            inside = inside.parts[0] if is_doubled else inside
            below, above = self.scripts()
            norm = Tree("norm", "", (inside, below))
            return norm if above is NOTHING else self._raised(norm, above)
        if opening == r"\langle" and inside.kind == "list" and inside.text == ",":
            return Tree("dot", "", inside.parts)
        if opening == r"\{" and inside.kind in ("add", "neg"):
            return inside
        names = {"|": "abs", "|(": "abs", r"\lceil": "ceil", r"\lfloor": "floor"}
        return (
            Tree("function", names[opening], (inside,))
            if opening in names
            else Tree("other", opening, (inside,))
        )

    def _fraction(self) -> Tree:
        kind, start = self.take(), self.at
        above, middle = self.argument(), self.at
        below = self.argument()
        firsts = [
            next((t.removeprefix(WORDS) for t in self.texts[at:] if t != "{"), "") for at in (start, middle)
        ]
        if (
            kind == r"\frac"
            and firsts in (["d", "d"], [r"\partial", r"\partial"])
            and below.kind != "name"
            and below.kind != "add"
        ):
            is_bare = (
                len(above.letters) <= 1
                and above.kind != "mul"
                and not (above.kind == "other" and above.parts[-1] != NOTHING)
            )
            return Tree(
                "other",
                "derivative",
                (above, below, self._differentiated() if is_bare and self._starts_factor() else NOTHING),
            )
        return (
            Tree("div", "", (above, below)) if kind == r"\frac" else Tree("function", "binom", (above, below))
        )

    def _differentiated(self) -> Tree:
        """What follows d/dx. It ends with a bracket, unless another follows."""
        texts, start = list(self.texts), self.at
        if self.peek() in ("(", "["):
            first = self.factor()
            self.is_ambiguous |= self._starts_factor() or self.peek() in (r"\cdot", "/")
            if self.peek() != "(":
                return first
        self.texts, self.at = texts, start
        return self.product()

    def _operand(self) -> tuple[Tree, bool]:
        """Of a function, and whether it stood in brackets."""
        if self.peek() in ("(", "[", "{", r"\{"):
            return self.group(), True
        factors = [self.term()] if self.peek() == "-" else self.run(before_functions=True)
        self.is_ambiguous |= len(factors) > 1 or self.peek() == "/"
        return product_of(factors), False

    def _function(self, name: str) -> Tree:
        self.take()
        below, above = self.scripts()
        argument, is_bracketed = self._operand()
        self.is_ambiguous |= is_bracketed and self.peek() == "^"
        argument = self._logged(argument, is_bracketed) if name == "log" else argument
        tree = Tree("function", name, (argument,))
        if name == "tan":
            tree = Tree(
                "div", "", (Tree("function", "sin", (argument,)), Tree("function", "cos", (argument,)))
            )
        if below is not NOTHING:
            tree = (
                Tree("div", "", (tree, Tree("function", name, (below,))))
                if name == "log"
                else Tree("other", "_", (tree, below))
            )
        if above is NOTHING:
            return tree
        return (
            Tree("other", "^", (tree, above))
            if above.kind in ("neg", "label")
            else Tree("pow", "", (tree, above))
        )

    def _logged(self, start: Tree, is_bracketed: bool) -> Tree:
        """All that a logarithm is of, as in log 1/p, log c exp(x) and log(1 - p)^n."""
        texts, at = list(self.texts), self.at
        if is_bracketed and self.accept("^"):
            power = self.script()
            if start.kind == "add" and power.letters:
                return self._raised(start, power)
        elif not is_bracketed and self.accept("/") and self._starts_factor():
            divisor = self.factor()
            if start == ONE or divisor.text == r"\delta" or divisor.kind == start.kind == "apply":
                return Tree("div", "", (start, divisor))
        elif not is_bracketed and (self._macro_at(0) == r"\exp" or is_average(start, self.peek())):
            return product_of([start, self.factor()])
        self.texts, self.at = texts, at
        return start

    def _binder(self, name: str) -> Tree:
        start = self.at = self.at + 1
        below, above = self.scripts()
        if above is NOTHING and (limits := as_limits(below, self.texts[start : self.at], name)):
            below, above = limits
        if name in ("max", "min") and below is NOTHING and self.peek() in ("(", "[", "{", r"\{"):
            inside = self.group()
            if inside.kind != "list" or set(inside.text.split()) != {","}:
                return Tree("other", name, (inside,))
            first, *others = without_dots(inside.parts, name)
            return Tree("function", name, (first, *others)) if others else first
        if name == "int" and (variable := self._leading_differential()):
            below = Tree("list", ";", (below, product_of([DIFFERENTIAL, variable])))
            return Tree("binder", name, (below, above, self.term() if self._starts_factor() else ONE))
        terms, bound = [self.term()], {*bound_by(below), *"d" * name.endswith("int")}
        has_ended = name.endswith("int") and "d" in terms[0].letters
        while not has_ended and self._later_terms_mention(bound):
            terms.append(self.term())
            has_ended = name.endswith("int") and "d" in terms[-1].letters
        self.is_ambiguous |= len(terms) > 1 or (name != "sum" and self.peek() in ("+", "-"))
        if has_ended and (found := without_differential(terms[-1])):  # it goes with the limits
            terms[-1], below = found[0], Tree("list", ";", (below, found[1]))
        body = total_of(terms)
        below, above = (above is NOTHING and from_one(below, body)) or (below, above)
        if name in EXTREMES and body.kind == "mul" and binds_anew(body.parts[-1], bound):
            own = Tree("binder", name, (below, above, unbraced(product_of(body.parts[:-1]))))
            return product_of([own, body.parts[-1]])
        is_pair = name == "sum" and below.text == "," and all(one.text in INDICES for one in below.parts)
        if below.text == ", =" or (is_pair and above is NOTHING):  # two indices with the same limits
            outer, inner = (
                index if is_pair else Tree("list", "=", (index, below.parts[2])) for index in below.parts[:2]
            )
            below, body = outer, Tree("binder", name, (inner, above, body))
        return Tree("binder", name, (below, above, unbraced(body) if name in EXTREMES and bound else body))

    def _leading_differential(self) -> Tree | None:
        """The x of \\int dx f(x). In \\int d\\mu(x) f(x) the letter is a measure."""
        is_letter = re.fullmatch(r"[a-z]|\\(?:theta|omega|xi|tau|lambda)", self.peek(1))
        if self._macro_at(0) not in ("d", r"\d") or not is_letter or self.peek(2) in ("_", "^", "'"):
            return None
        if (self.peek(2), self.peek(4)) == ("(", ")"):
            return None
        self.take()
        return plain_name(self.take())

    def _later_terms_mention(self, bound: Collection[str]) -> bool:
        depth = 0
        for ahead, text in enumerate(self.texts[self.at :] if self.peek() in ("+", "-") else ()):
            depth += nesting(text)
            if (
                depth < 0
                or self._macro_at(ahead) in (*BINDERS, r"\int")
                or (not depth and (text in SEPARATORS - {"|", r"\|"} or self._connective(ahead)))
            ):
                break
            if text in bound:
                return True
        return False

    def _letter(self) -> str:
        text = self.take()
        if text == r"\Delta" and re.fullmatch(r"[au-z]|\\theta", self.peek()):  # an increment
            return f"{text} {self.take()}"
        if text not in STYLES:
            return text.removeprefix(WORDS).strip()
        if self.peek() != "{":
            return f"{text} {self._letter()}"
        inside = self.script()
        if inside.kind == "name" and inside.parts[1] is NOTHING and inside.parts[0] is not NOTHING:
            self.texts[self.at : self.at] = "_", "{", *_texts_of(inside.parts[0]), "}"
            return f"{text} {inside.text}"
        return f"{text} {inside.text if inside.kind in ('name', 'number') else written(inside)}"

    def _named(self) -> Tree:
        name, below, label, exponent = self._letter(), NOTHING, NOTHING, None
        while self.peek() in ("'", "^") or (self.peek() == "_" and below is NOTHING):
            sign = self.take()
            script = Tree("label", "'") if sign == "'" else self.script()
            if sign == "_":
                below = script
            elif is_label(script) and (name, script.text) != ("e", "()"):
                if script.kind == "label" and script.text.endswith((r" \top", " T")):  # as in w^{*\top}
                    script, exponent = (
                        Tree("label", script.text.split()[0]),
                        Tree("name", r"\top", (NOTHING, NOTHING)),
                    )
                label = script if label is NOTHING else Tree("label", "", (label, script))
            else:
                exponent = script
        if exponent is not None and label is NOTHING and is_binomial(name, below, exponent):
            return Tree("function", "binom", (below, exponent))
        is_round = exponent is not None and is_member(name, exponent)
        if label.text == "()" or (is_round and label is NOTHING):  # an index, though it stands above
            index, exponent = (label.parts[0], exponent) if label.parts else (exponent or NOTHING, None)
            below = index if below is NOTHING else Tree("list", ",", (index, below))
            label = Tree("label", r"\circ")
        tree = Tree("name", name, (below, label))
        mean = MEANS.get(name) or self._plain_mean(name, below)
        if mean and self._starts_factor():
            # P' and E^\pi belong to other laws. Only E^2 is a square.
            is_power = mean != "Pr" and exponent is not None and exponent.kind == "number"
            marks = [one for one in (label, None if is_power else exponent) if one and one is not NOTHING]
            below = Tree("list", " ".join(";" * len(marks)), (below, *marks)) if marks else below
            tree, exponent = self._mean(mean, below), exponent if is_power else None
        elif name in OPERATORS:
            if name == r"\nabla" and exponent is not None and exponent.kind == "number":  # a Hessian
                tree, exponent = Tree("name", name, (below, Tree("label", exponent.text))), None
            tree = Tree("other", "operator", (tree, self._operated_on(name)))
        elif name in (*INDICATORS, "I") and (event := self._indicated(name, below)) is not None:
            tree = Tree("apply", "", (_INDICATOR, event))
        elif self.peek() in ("(", "[") or (self.peek() == r"\{" and name.endswith(("1", "I"))):
            tree = self._applied(tree, exponent)
        if self.peek() == "{" and is_unknown_macro(name):
            arguments = [self.group() for _ in takewhile("{".__eq__, iter(self.peek, ""))]
            listed = Tree("list", " ".join("," * len(arguments[1:])), tuple(arguments))
            tree = Tree("apply", "", (tree, listed if arguments[1:] else arguments[0]))
        return tree if exponent is None else self._raised(tree, exponent)

    def _indicated(self, name: str, below: Tree) -> Tree | None:
        """The event that stands below an indicator, or after it. I(X \\wedge Y) is an information."""
        texts, start = list(self.texts), self.at
        is_after = below is NOTHING and self.peek() in ("(", "[", r"\{")
        event = self._event() if is_after else as_event(below)
        may_be_named = name != "I" and (is_after or self.peek() != "(")
        if is_event(event) and (may_be_named or any(map(is_comparison, event.nodes))):
            return event
        self.texts, self.at = texts, start
        return None

    def _operated_on(self, operator: str) -> Tree:
        """A gradient ends with the arguments of its function."""
        if not self._starts_factor():
            return NOTHING
        texts, start = list(self.texts), self.at
        if operator == r"\nabla" and (call := self.atom()).kind == "apply":
            return call
        self.texts, self.at = texts, start
        return self._operand()[0]

    def _plain_mean(self, name: str, below: Tree) -> str:
        if name == "P":
            return "Pr" * is_probability(below, self.texts[self.at : self.at + 3])
        if name != "E" or (is_word(below) and self.peek() != "["):
            return ""
        if self.peek() != "(":
            is_drawn = below is not NOTHING or starts_a_draw(self.peek(), self.peek(1))
            return "E" * (self.peek() == "[" or (self._starts_factor() and is_drawn))
        texts, start = list(self.texts), self.at
        inside, is_raised = self.group(), self.peek() == "^"
        self.texts, self.at = texts, start
        return "E" * is_averaged(below, inside, is_raised, self.functions)

    def _mean(self, name: str, below: Tree) -> Tree:
        opening = self.peek()
        if opening not in ("(", "[", r"\{"):
            return Tree("mean", name, (below, self.product()))
        body = self._event() if name == "Pr" else self.group()
        is_followed = self._starts_factor() and (
            self.peek() == "(" or starts_a_draw(self.peek(), self.peek(1))
        )
        if (name, opening, body.kind) == ("E", "(", "add") and is_followed:
            self.is_ambiguous = True  # as in E(X - a)(Y - b)
            return Tree("mean", name, (below, product_of([body, *self.run()])))
        if self.peek() == "^" and name == "E" and (opening == "(" or body.kind == "add"):
            # The power may be of the mean or under it.
            self.take()
            return Tree("other", "mean of a power", (below, body, self.script(), Tree("label", opening)))
        return Tree("mean", name, (below, body))

    def _applied(self, name: Tree, exponent: Tree | None) -> Tree:
        """The name alone, if the bracket after it is a factor."""
        start, opening = self.at, self.peek()
        inside = self.group()
        if is_applied(name, exponent, opening, inside, self.peek() == "^", self.functions):
            return Tree("apply", "", (name, inside))
        self.at = start
        return name


@lru_cache(maxsize=1024)
def parsed(texts: tuple[str, ...], functions: frozenset[str]) -> Tree:
    """The formulas near a link are asked for in each of its readings."""
    return Parser(texts, functions).whole()


def shown(text: str) -> str:
    return text.replace(WORDS, "").replace(BLOCK, "")[:40]


def _texts_of(tree: Tree) -> list[str]:
    return re.findall(r"\\[A-Za-z]+|[0-9.]+|\S", written(tree))
