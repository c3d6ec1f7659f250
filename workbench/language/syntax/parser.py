"""The grammar of formulas: precedence climbing that refuses text with two readings."""

from __future__ import annotations

import re

from ...faults import InputError
from ..operators import AND, ATOM, COMPARISON, IFF, IMPLIES, INFIX, NOT, OR, POWER, PRODUCT, RANGE, SIGN
from .big_operators import as_indices, check_last_factor, mention_after
from .binder_grammar import AVERAGES, BinderGrammar, Ranges
from .factors import bracket_after, instead_of
from .names import (
    FUNCTIONS,
    FURTHER_FUNCTIONS,
    GREEK,
    NEWER_FUNCTIONS,
    RESERVED,
    SET_OPERATIONS,
    UNARY,
    UNRESERVED_FUNCTIONS,
    VECTOR_FUNCTIONS,
    stem,
    subscript,
)
from .other_notations import as_increment, before_factor, is_derivative, with_doubt
from .risks import names_risk, risk_named, sample_below
from .tokens import COMMA_IN_NUMBER, END_UNIT, LEFT_BAR, LEFT_NORM, UNIT, Token, averaging, nesting, symbol
from .tree import Node, Role

MAX_NESTING = 100

_LEVELS = {row.text: row.level for row in INFIX.values()} | {"iff": IFF, "in": COMPARISON, "..": RANGE}
_OPERATIONS = {row.text: name for name, row in INFIX.items()}
_PREFIXES = {"-": ("neg", SIGN), "+": ("plus", SIGN), "not": ("not", NOT)}
_BIG = {"∑": "sum", "∏": "prod", **{f"∑{word}": word for word in ("max", "min", "sup", "inf")}}
_DOTS = ("·", "⋅", "∙", r"\cdot")
_ENCLOSING = {"⌈": "ceil", "⌊": "floor"}


class Parser(BinderGrammar):
    nested = 0
    factor_at = -1  # where the last factor without a `*` before it starts

    def expression(self, level: int = IFF) -> Node:
        """The longest expression whose operators bind at least as tightly as `level`."""
        self.nested += 1
        if self.nested > MAX_NESTING:
            raise InputError(f"this is nested more than {MAX_NESTING} deep", self.next.place)
        start = self.at
        left = self._prefixed()
        while (found := self._level_ahead()) >= level:
            left = self._infix(left, start, found)
        self.nested -= 1
        return left

    def final_expression(self) -> Node:
        """An expression with nothing after it."""
        node = self.expression()
        self.finish()
        return node

    def statements(self) -> list[Node]:
        """Formulas separated by `;`."""
        found = self.statement()
        while self.goes_on():
            found += self.statement()
        return found

    def statement(self) -> list[Node]:
        """One formula; but `a, b in S` stands for one for each name."""
        start, names = self.at, self._names_before("in", "subset")
        if len(names) > 1:
            return self.memberships(start, *names)
        self.at = start
        return [self.expression()]

    def listed_family(self) -> tuple[Node, Node] | None:
        """The name and the range of `Z_1, \\dots, Z_n`, if that stands here."""
        start, (first, *marks, last) = self.at, map(self.ahead, range(5))
        if [mark.text for mark in marks] != [",", "..", ","] or not first.below or first.base != last.base:
            return None
        self.at += 5
        ends = [Parser(end.below, end.place, self.vocabulary).final_expression() for end in (first, last)]
        return self.node("name", first.base, start), self.node("range", "..", start, *ends)

    def goes_on(self) -> bool:
        """Take a `;`, and say whether more follows it."""
        return self.accept(";") is not None and self.next.kind != "end"

    def _level_ahead(self) -> int:
        if self._factor_ahead():
            return PRODUCT
        word = self.ahead(1) if self.next.means("not") else self.next
        if word.means("in") or self._is_word(word, "subset"):
            return COMPARISON
        if any(self._is_word(self.next, word) for word in SET_OPERATIONS):
            return RANGE
        return _LEVELS.get(self.next.text, -1) if self.next.kind != "string" else -1

    def _factor_ahead(self) -> bool:
        token = self.next
        if token.kind == "name":
            is_infix = any(self._is_word(token, word) for word in ("subset", *SET_OPERATIONS))
            is_word = token.text in self.stops or is_infix or self._conditional_ahead()
            return token.text not in RESERVED and not is_word
        is_opening = (
            nesting(token) > 0 or token.means(*_BIG) or (token.means("|", "‖") and token.text != self.in_bars)
        )
        return token.kind == "number" or is_opening

    def _infix(self, left: Node, start: int, level: int) -> Node:
        if level == COMPARISON:
            return self._comparison(left, start)
        if level == PRODUCT:
            return self._product(left, start)
        if level == POWER:
            return self._power(left, start)
        operator = self.take()
        sign, is_arrow = operator.text, level == IMPLIES and operator.written != "implies"
        operands = [left, self.expression(level if level == IMPLIES and not is_arrow else level + 1)]
        if is_arrow and self.next.means("implies"):
            raise self._two_readings(start, "(A implies B) and (B implies C)", "A implies (B implies C)")
        while level in (AND, OR) and self.accept(sign):
            operands.append(self.expression(level + 1))
        if sign in SET_OPERATIONS and self.next.means(*SET_OPERATIONS) and not self.next.means(sign):
            raise InputError("`union` beside `intersect` has two readings; add brackets", self.next.place)
        if level == IFF and self.next.means("iff"):
            raise InputError("a chain of `iff` has two readings; join the parts with `and`", self.next.place)
        kind = "range" if sign == ".." else "operation"
        return self.node(kind, _OPERATIONS.get(sign, sign), start, *operands)

    def _comparison(self, left: Node, start: int) -> Node:
        negated = self.accept("not")
        if self.next.means("in", "subset"):
            (result,) = self.memberships(start, left)
        else:
            result = self.node("chain", "", start, left, *self.links())
        if self._level_ahead() == COMPARISON:
            raise InputError("`in` and `subset` do not chain; join the parts with `and`", self.next.place)
        return self.node("operation", "not", start, result) if negated else result

    def _product(self, left: Node, start: int) -> Node:
        sign = self.accept("*", "/")
        middle = self.at
        if sign is None:
            self._check_plain_product(start)
            self.factor_at = middle
        right = self.expression(SIGN)
        is_quotient = sign is not None and sign.text == "/"
        if is_quotient and is_derivative(self._last_factor(start, middle - 1), self.tokens[middle : self.at]):
            raise InputError(
                "this has two readings, a derivative and a quotient. There are no derivatives; "
                "for a quotient, write `*` after the `d` below the line, or choose other names",
                self.since(start),
            )
        if is_quotient and self._factor_ahead():
            a, b, c = self.spelled(start, middle - 1), self.spelled(middle), self._next_factor()
            raise self._two_readings(start, f"{a}/({b}*{c})", f"({a}/{b})*{c}")
        if sign is None:
            left = as_increment(before_factor(left), right)
        elif sign.text == "*" and self.tokens[middle - 2].means(END_UNIT):
            left = before_factor(left)
        product = self.node("operation", _OPERATIONS[sign.text if sign else "*"], start, left, right)
        if sign is None and self.tokens[middle].means("["):
            return product._replace(alias="[")
        if sign and sign.written in ("×", r"\times"):
            return product._replace(alias="×")
        return product._replace(alias="·") if sign and sign.written in _DOTS else product

    def _last_factor(self, start: int, end: int) -> list[Token]:
        """The tokens after the last `*` or `/` that stands outside brackets."""
        depth = 0
        for index in range(end - 1, start, -1):
            depth += nesting(self.tokens[index])
            if depth == 0 and self.tokens[index].means("*", "/"):
                return self.tokens[index + 1 : end]
        return self.tokens[start + self.tokens[start].means("-") : end]

    def _check_plain_product(self, start: int) -> None:
        before, token = self.last, self.next
        are_powers = self.ahead(1).means("^") and self.ahead(-2).means("^")
        if token.kind == before.kind == "number" and not are_powers:
            raise InputError(
                "two numbers stand side by side; write `*` or a comma, or join them", token.place
            )
        shape = "".join("9" if t.kind == "number" else t.text for t in self.tokens[self.at - 1 : self.at + 9])
        if shape == f"9{UNIT}{UNIT}9{END_UNIT}/{UNIT}9{END_UNIT}{END_UNIT}":
            fraction = f"{self.ahead(2).text}/{self.ahead(6).text}"
            self.at += 9
            raise self._two_readings(
                self.at - 10, f"{before.text} + {fraction}", f"{before.text}*({fraction})"
            )
        if token.means("|") and not before.means("|"):
            bars = [i for i in range(start, self.at - 1) if self.tokens[i].means("|")]
            if len(bars) > 1 and self.tokens[bars[-1] + 1].text not in _LEVELS:
                between = self.tokens[bars[-1] : self.at]
                if sum(map(nesting, between)) == 0:
                    self._next_factor()
                    raise self._two_readings(start, "abs(…)*…*abs(…)", "abs(…*abs(…)*…)")

    def _power(self, base: Node, start: int) -> Node:
        self.take()
        middle, first = self.at, self.next
        if first.means(UNIT):
            exponent = self._atom()
            if self.next.means("^"):
                raise InputError("two exponents in a row have two readings; add brackets", self.next.place)
        else:
            exponent = self.expression(SIGN)
            if self.last.means("!"):
                a, b = self.spelled(start, middle - 1), self.spelled(middle, self.at - 1)
                raise self._two_readings(start, f"{a}^({b}!)", f"({a}^{b})!")
            is_open = nesting(self.last) == 0 and not self.last.means("|", "‖")
            if is_open and self._factor_ahead() and (not self.next.spaced or first.means("-", "+")):
                a, b, c = self.spelled(start, middle - 1), self.spelled(middle), self._next_factor()
                raise self._two_readings(start, f"{a}^({b}*{c})", f"({a}^{b})*{c}")
        return with_doubt(self.node("operation", "pow", start, base, exponent), self.tokens[middle : self.at])

    def _next_factor(self) -> str:
        """Take the next factor, and spell it."""
        start = self.at
        self.expression(SIGN)
        return self.spelled(start)

    def _two_readings(self, start: int, first: str, second: str) -> InputError:
        message = (
            f"`{self.spelled(start)}` has two readings, `{first}` and `{second}`; write the one you mean"
        )
        return InputError(message, self.since(start))

    def _prefixed(self) -> Node:
        start = self.at
        if prefix := self.accept(*_PREFIXES):
            operation, level = _PREFIXES[prefix.text]
            return self.node("operation", operation, start, self.expression(level))
        if quantifier := self.accept("forall", "exists"):
            ranges = self.ranges()
            self.expect(":", f"before the body of `{quantifier.text}`")
            with self.binding(ranges):
                return self._bound(quantifier.text, start, ranges, self.expression())
        if self.next.means(*_BIG):
            return self._big_operator()
        if self._conditional_ahead():
            return self._conditional()
        found = (None if self.in_domain else self._class()) or self._atom()
        if self.accept("!"):
            if self.next.means("!"):
                raise InputError(
                    "`!!` has two readings; write `(n!)!` for a repeated factorial", self.next.place
                )
            return self.node("call", "!", start, found)
        return found

    def _big_operator(self) -> Node:
        """A sum, product or extreme with its range below it. It reaches up to the next `+` or `-`."""
        start, word, opening = self.at, _BIG[self.take().text], self.take()
        ranges: Ranges = (
            self.ranges() if not self.ahead(1).means(END_UNIT) else [(self.name("a name to bind"),)]
        )
        self.close(opening)
        with self.binding(ranges):
            first, body = self.at, self.expression(PRODUCT)
        check_last_factor(word, [name.text for name, *_ in ranges], body, self.tokens[first : self.at])
        ranges = [as_indices(parts, body, word) for parts in ranges]
        for name, *_ in ranges:
            if name.text not in self.roles and (
                later := mention_after(name.text, self.tokens, self.at, _BIG)
            ):
                raise InputError(
                    f"this `{name.text}` has two readings, inside and outside the `{word}` before it; put "
                    "the terms that belong to that in brackets, or choose another name",
                    later.place,
                )
        return self._bound(word, start, ranges, body)

    def _class(self) -> Node | None:
        start = self.at
        opening = self.accept("(")
        may_start = self.next.text not in RESERVED and (opening or self.ahead(1).means("->"))
        names = self._names_before(")" if opening else "->") if may_start else []
        if not names or (opening and not self.accept(")")) or not self.accept("->"):
            self.at = start
            return None
        coordinates = self.node("tuple", "()", start, *names)
        with self.binding([(name,) for name in names]):
            parts = [self.expression(), *(self.statements() if self.accept("where") else ())]
        return self.node("class", self.spelled(start), start, coordinates, *parts)

    def _atom(self) -> Node:
        start, token = self.at, self.next
        if token.kind in ("number", "string"):
            is_padded = token.kind == "number" and token.text[0] == "0" and token.text[1:2].isdigit()
            if is_padded and not token.spaced and self.last.means(",") and self.ahead(-2).kind == "number":
                raise InputError(COMMA_IN_NUMBER, token.place)
            return self.node(token.kind, self.take().text, start)
        if token.kind == "name" and token.text not in RESERVED:
            return self._named()
        if nesting(token) <= 0 and not token.means("|", "‖"):
            raise self.missing("a number, a name or a bracket")
        if (
            token.means("{")
            and self.ahead(1).means("±")
            and self.ahead(2).kind == "number"
            and self.ahead(3).means("}")
        ):
            self.at += 4
            size = self.node("number", self.ahead(-2).text, start)
            return self.node("set", "", start, self.node("operation", "neg", start, size), size)
        if token.means("{") and (built := self._built_set()) is not None:
            return built
        parts = self._enclosed()
        if token.means("{"):
            return self._listed(start, parts)
        if token.means("⟨"):
            return self.node("call", "dot", start, *parts)
        if token.means("(", "[") and len(parts) > 1:
            point = self.node("tuple", token.text + self.last.text, start, *parts)
            return self._applied(point, start) if self.next.means("[") else point
        if len(parts) != 1:
            raise InputError("these brackets must hold exactly one expression", self.since(start))
        if token.means("|", LEFT_BAR):
            if parts[0].kind == "bars" and self.tokens[start + 1].means(token.text):
                return self._norm(start, parts[0].children[0])._replace(alias="||")
            return self.node("bars", "", start, *parts)
        if token.means("‖", LEFT_NORM):
            return self._norm(start, parts[0])
        if token.text in _ENCLOSING:
            return self.node("call", _ENCLOSING[token.text], start, *parts)
        return self._applied(parts[0], start) if parts[0].kind == "conditional" else parts[0]

    def _norm(self, start: int, inside: Node) -> Node:
        return self.node("call", "norm", start, inside, *([self._atom()] if self.accept("_") else []))

    def _listed(self, start: int, parts: list[Node]) -> Node:
        """`{1..5}` is the range itself. A set of ranges is written `{(1..5)}`."""
        if not any(self.tokens[index].means("..") for index in self.enclosed_by(start)):
            return self.node("set", "", start, *parts)
        if len(parts) == 1 and parts[0].kind == "range":
            return parts[0]
        raise InputError(
            "this has two readings, a set of ranges and their union; write `{(a..b), (c..d)}`, "
            "or `{i in Z: i in a..b or i in c..d}`",
            self.since(start),
        )

    def _applied(self, function: Node, start: int) -> Node:
        """With the arguments and indices that follow."""
        while self.next.means("(", "["):
            bracket, arguments = self.next.text, self._enclosed()
            function = self.node("apply", bracket, start, function, *arguments)
        return function

    def _enclosed(self) -> list[Node]:
        """The comma-separated expressions in the brackets ahead."""
        is_interval = self.last.means("in", "subset", "->") and self.next.means("(", "[")
        opening = self.take()
        outer = self.in_bars, self.in_domain
        self.in_bars, self.in_domain = opening.text if opening.means("|", "‖") else "", False
        parts = [] if nesting(self.next) < 0 else [self.expression()]
        while self.accept(","):
            parts.append(self.expression())
        self.in_bars, self.in_domain = outer
        self.close(opening, *(")]" if is_interval and len(parts) == 2 else ()))
        return parts

    def _is_logarithm(self, name: str) -> bool:
        """`log_b(x)` and `log_3` are; `log_loss` on its own, or a class `log_rays`, is a name."""
        role, base = self.role(name), name[4:]
        if role == Role.UNKNOWN and (len(base) <= 2 or base[0].isdigit() or self.next.means("^")):
            return True
        return role != Role.OBJECT and self._factor_ahead()

    def _named(self) -> Node:
        start, token = self.at, self.take()
        name = token.text
        if (average := token if token.drawn else self._as_average(token)) is not None:
            return self._over_subscript(average, start)
        if (risk_on_sample := self._on_a_sample(token, start)) is not None:
            return risk_on_sample
        if token.below and (member := self._member(token, start)) is not None:
            return self._applied(member, start)
        if name == "⊤":
            return self.node("name", name, start)
        is_applied = self.next.means("(") and self.ahead(1).kind == "name"
        is_applied &= self.ahead(2).means(")") or self._is_trained()
        if is_applied and self.role(name) not in (Role.OBJECT, Role.NUMBERS) and (risk := risk_named(token)):
            argument = self._enclosed()
            return self.node("call", risk, start, *argument)._replace(alias=name, over=subscript(name))
        if name in UNRESERVED_FUNCTIONS and (self._factor_ahead() or self.next.means("^")):
            if name not in UNARY:
                raise InputError(f"there is no function `{name}`; {instead_of(name)}", token.place)
            if self.role(name) != Role.UNKNOWN:
                message = (
                    f"`{name}` has two readings here, the function and your own name; choose another name"
                )
                raise InputError(message, token.place)
            return self._unary(name, start)
        if name.startswith("log_") and name not in UNARY and self._is_logarithm(name):
            raise InputError(f"write this logarithm as `log(…)/log({name[4:]})`", token.place)
        if name in UNARY and name in FUNCTIONS:
            return self._unary(name, start)
        if (special := self._binding_call(name, start)) is not None:
            return self._applied(special, start) if special.text in ("some", "function") else special
        if name in FUNCTIONS and not self.next.means("(", "[", "{"):
            raise InputError(f"`{name}` is a function and needs its arguments in brackets", token.place)
        role = self.role(name)
        if name == "E" and self.next.means("[") and role != Role.OBJECT:
            name = "𝔼"
        has_comma = self.next.means("(") and any(self.tokens[i].means(",") for i in self.enclosed_by(self.at))
        if name == "ell" and role == Role.UNKNOWN and has_comma and self.vocabulary.is_function("R"):
            return self.node("call", "loss", start, *self._enclosed())._replace(alias=name)
        is_new_word = name in NEWER_FUNCTIONS and (has_comma or not self.vocabulary.is_own(name))
        is_further = (name in (*FURTHER_FUNCTIONS, *VECTOR_FUNCTIONS) or is_new_word) and role == Role.UNKNOWN
        if is_further and name == "indicator" and self.next.means("[", "{"):
            return self.node("call", name, start, *self._enclosed())
        if is_further and name == "Var" and self.next.means("["):
            return self.node("call", name, start, *self._enclosed())
        is_given = self.vocabulary.is_function(name) and (role != Role.OBJECT or name == "R")
        if name in FUNCTIONS or ((is_further or is_given) and self.next.means("(")):
            call = self.node("call", name, start, *self._enclosed())
            if name == "𝔼":
                self._check_power_of_mean(call, start)
            return self._applied(call, start) if name == "learner" else call
        if role in (Role.OBJECT, Role.NUMBERS) or (role == Role.SAMPLE_PART and self.next.means("[")):
            return self._applied(self.node("name", name, start), start)
        doubt = self._doubt(name, start == self.factor_at and token.spaced)
        is_exponent = start > 0 and self.tokens[start - 1].means("^")
        bracket = None if is_exponent else bracket_after(name, self.tokens, self.at)
        return self.node("name", name, start)._replace(doubt=doubt, bracket=bracket)

    def _check_power_of_mean(self, mean: Node, start: int) -> None:
        is_sum = any(argument.is_operation("add", "sub") for argument in mean.children[-1:])
        if self.next.means("^") and (is_sum or not self.last.means("]")):
            raise self._two_readings(start, "E[(…)^…]", "(E[…])^…")

    def _as_average(self, token: Token) -> Token | None:
        """`E_V`, `P_V` or `Var_V` before a bracket, where `V` is random and the name is free."""
        word, _, below = token.text.partition("_")
        names = below.split(",")
        if word not in ("E", "P", "Var") or not self.next.means("[", "(", "{"):
            return None
        if not all(map(self.vocabulary.is_random, names)) or self.role(token.text) != Role.UNKNOWN:
            return None
        if self.role(word) == Role.OBJECT or self.vocabulary.is_own(token.text):
            return None
        drawn = token.below or [symbol(below, token.place)]
        return averaging(token._replace(text=word), drawn, token.place)

    def _over_subscript(self, token: Token, start: int) -> Node:
        """`\\mathbb{E}_V[…]` and its like. Another mean may stand in the place of the bracket."""
        inner = Parser(token.drawn, token.place, self.vocabulary)
        inner.roles = self.roles
        example = inner._example()
        heads = example or ([] if inner.accept("~") else inner.draws())
        inner.finish()
        with self.binding([(name,) for name in example], Role.OBJECT), self._drawing(heads):
            if self.next.means("𝔼", "Pr"):
                parts = [self._named()]
                if self.next.means("^") or self._factor_ahead():
                    raise self._two_readings(start, "E[E[…] …]", "E[E[…]] …")
            elif not self.next.means("(", "[", "{"):
                raise InputError(
                    f"`{token.text}` is a function and needs its arguments in brackets", token.place
                )
            elif self._colon_ahead():
                raise InputError("the subscript already says what this is over; leave one out", token.place)
            else:
                parts = self._enclosed()
        if len(parts) != 1:
            raise InputError("these brackets must hold exactly one expression", self.since(start))
        found = self.node("fresh" if example else "drawn", AVERAGES[token.text], start, *heads, *parts)
        if token.means("𝔼"):
            self._check_power_of_mean(found, start)
        return found._replace(over="D" if example else token.over)

    def _example(self) -> list[Node]:
        """The names of `(x, y) ~ D`, if that stands here."""
        if not self.accept("("):
            return []
        names = self._names_before(")")
        is_whole = len(names) == 2 and all(self.accept(sign) for sign in (")", "~", "D"))
        if not is_whole or any(self.vocabulary.is_random(name.text) for name in names):
            raise InputError("write a fresh example as `(x, y) ~ D`, with two new names", self.last.place)
        return names

    def _is_trained(self) -> bool:
        """Whether the bracket ahead starts as `(A(S))` does."""
        return self.role(self.ahead(1).text) == Role.OBJECT and self.ahead(2).means("(")

    def _on_a_sample(self, token: Token, start: int) -> Node | None:
        """`L_V(h)` and its like, where the subscript is the claim's name for something that is no number."""
        below = sample_below(token)
        if not below or not self.next.means("(") or names_risk(token.text) or self.role(below) != Role.OBJECT:
            return None
        if self.role(token.text) != Role.UNKNOWN or self.role(token.text.partition("_")[0]) == Role.OBJECT:
            return None
        sample = Node("name", below, token.place)
        return self.node("call", "Rhat", start, *self._enclosed(), sample)._replace(alias=token.text)

    def _member(self, token: Token, start: int) -> Node | None:
        """`c_j` as `c[j]`, where `c` is a sequence or `j` is bound. A known name stays whole."""
        is_name = re.fullmatch(r"\w+'*", token.text) is not None
        is_risk = self.next.means("(") and names_risk(token.text)
        if self.role(token.text) in (Role.OBJECT, Role.NUMBERS) or token.text in self.roles or is_risk:
            return None
        bound = [part.kind == "name" and part.text in self.roles for part in token.below]
        role, is_bound = self.role(token.base), any(bound)
        is_sequence = (
            role == Role.OBJECT
            and token.base not in ("H", "erm", "best")
            and not self.vocabulary.is_abbreviation(token.text)
        )
        if not (
            is_sequence or (is_bound and token.base != "log") or (role == Role.SAMPLE_PART and not is_name)
        ):
            if is_name:
                return None
            raise InputError(
                f"`{token.base}` has an index here; add `assume {token.base} in N -> R`", token.place
            )
        inner = Parser(token.below, token.place, self.vocabulary)
        inner.roles = self.roles
        indices = [inner.expression(ATOM) for _ in bound] if all(bound) else [inner.expression()]
        while inner.accept(","):
            indices.append(inner.expression())
        inner.finish()
        if role == Role.UNKNOWN or (role == Role.NUMBER and token.base not in self.roles):
            self.vocabulary.note_sequence(token, len(indices))
        member = self.node("name", token.base, start)
        for index in indices:
            member = self.node("apply", "[", start, member, index)
        return member._replace(alias="_")

    def _doubt(self, name: str, follows_factor: bool) -> str:
        """Why this name, unless the claim has used it as a number, is hardly a factor of a product."""
        is_word = len(stem(name)) > 1 and stem(name) not in GREEK
        if is_word and (follows_factor or (self._factor_ahead() and self.next.spaced)):
            return f"`{name}` is no word of the language; if it is a number to multiply by, write `*`"
        return ""

    def _unary(self, name: str, start: int) -> Node:
        """A function of one number: `log(x)`, `log x` or `log^2(x)`."""
        exponent = None
        if self.accept("^"):
            exponent = self._atom()
            if any(token.means("(") for token in self.tokens[start : self.at]):
                raise self._two_readings(start, f"{name}({name}(…))", f"({name}(…))^…")
            if exponent.kind != "number" or not exponent.text.isdigit():
                raise InputError(f"write this power as `{name}(…)^…`", self.since(start))
        middle = self.at
        if self.next.means("(", "[", "{"):
            arguments = self._enclosed()
        elif not self._factor_ahead() and not self.next.means("|"):
            raise InputError(f"`{name}` is a function; write `{name}(…)`", self.tokens[start].place)
        else:
            arguments = [self.expression(ATOM if name == "√" else POWER)]
            is_function = self.next.text in UNARY
            goes_on = ("/", "^") if name == "√" else ("/", "*")
            if (self._factor_ahead() and not is_function) or self.next.means(*goes_on):
                function, a = self.spelled(start, middle), self.spelled(middle)
                sign = self.take().text if self.next.means(*goes_on) else "*"
                b = self._next_factor()
                raise self._two_readings(start, f"{function}({a}{sign}{b})", f"{function}({a}){sign}{b}")
        if UNARY[name].startswith("log") and self.next.means("^") and self.ahead(1).means(UNIT):
            is_numeral = self.ahead(2).kind == "number" and self.ahead(3).means(END_UNIT)
            if not is_numeral or any(argument.text == "div" for argument in arguments):
                raise self._two_readings(start, f"{name}((…)^…)", f"({name}(…))^…")
        call = self.node("call", name, start, *arguments)
        return self.node("operation", "pow", start, call, exponent) if exponent else call
