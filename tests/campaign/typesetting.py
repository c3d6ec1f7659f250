"""The formulas of a claim in LaTeX, with the same meaning, and a random choice among the spellings."""

import re

TOKEN = re.compile(r"\d+(?:\.\d+)?|[A-Za-z]\w*|<=|>=|!=|->|\.\.|\S")
MEMBER = re.compile(r"\b([a-z]) \[ ([^][]*) \]")
SPELLINGS = {
    "<=": r"\le \leq \leqslant",
    ">=": r"\ge \geq",
    "!=": r"\ne \neq",
    "*": r"\cdot \times",
    "and": r"\land \wedge",
    "or": r"\lor \vee",
    "not": r"\lnot \neg",
    "implies": r"\implies",
    "iff": r"\iff \Leftrightarrow",
    "subset": r"\subseteq",
    "->": r"\to",
    "union": r"\cup",
    "intersect": r"\cap",
    "inf": r"\infty",
    "..": r"\dots \ldots",
    ":": r": \colon",
    "{": r"\{",
    "}": r"\}",
    "eps": r"\epsilon \varepsilon",
    "log": r"\log \ln",
    "log2": r"\log_2 \log_{2}",
    "Pr": r"\Pr \mathbb{P}",
    "E": r"\mathbb{E}",
    "Rhat": r"\hat{R} \widehat{R} L_S",
    "H": r"H \mathcal{H}",
    "N": r"\mathbb{N}",
    "Z": r"\mathbb{Z}",
} | {word: f"\\{word}" for word in ("in", "forall", "exists", "exp", "min", "max")}
CALLS = {
    "sqrt": [r"\sqrt{#}"],
    "abs": [r"\left| # \right|", r"\lvert # \rvert"],
    "ceil": [r"\lceil # \rceil", r"\left\lceil # \right\rceil"],
    "floor": [r"\lfloor # \rfloor"],
    "binom": [r"\binom{#}{#}"],
    "dot": [r"\langle #, # \rangle", r"\left\langle #, # \right\rangle", r"\left((#)^\top (#)\right)"],
    "norm": [r"\| # \|", r"\lVert # \rVert", r"\left\| # \right\|"],
}
UNICODE = {"<=": "≤", ">=": "≥", "!=": "≠", " union ": " \N{UNION} ", " intersect ": " ∩ ", "^2 ": "² "}


def _nested(tokens):
    """Round brackets become lists."""
    items = []
    while tokens and (token := tokens.pop(0)) != ")":
        items.append(_nested(tokens) if token == "(" else token)
    return items


def _call(word, inside, rng):
    if word == "norm" and "," in inside:
        return rng.choice(CALLS[word]).replace("#", _set(inside[:-2], rng)) + f"_{{{_set(inside[-1:], rng)}}}"
    if word in ("sum", "prod"):
        colon = inside.index(":", inside.index("}") if inside[2] == "{" else 0)
        head, body = inside[:colon], inside[colon + 1 :]
        limits = f"_{{{_set(head, rng)}}}"
        if ".." in head and "{" not in head:
            low, high = head[2 : head.index("..")], head[head.index("..") + 1 :]
            limits = f"_{{{head[0]}={_set(low, rng)}}}^{{{_set(high, rng)}}}"
        return rf"\left(\{word}{limits} {_set([body] if len(body) > 1 else body, rng)}\right)"
    text = rng.choice(CALLS[word])
    if text.count("#") == 2:
        text = text.replace("#", _set(inside[: inside.index(",")], rng), 1)
        inside = inside[inside.index(",") + 1 :]
    return text.replace("#", _set(inside, rng))


def _unit(items, rng):
    """Takes one token, bracket or call."""
    item = items.pop(0)
    if isinstance(item, list):
        if len(item) == 3 and item[1] == "/":
            return rf"\frac{{{_set(item[:1], rng)}}}{{{_set(item[2:], rng)}}}"
        return rng.choice(["(#)", r"\left(#\right)"]).replace("#", _set(item, rng))
    if item in CALLS or item in ("sum", "prod"):
        return _call(item, items.pop(0), rng)
    if item == "^":
        end = items.index("|", 1) + 1 if items[0] == "|" else 1
        exponent = items[0] if isinstance(items[0], list) else items[:end]
        del items[:end]
        return f"^{{{_set(exponent, rng)}}}"
    if item == "inf" and items and isinstance(items[0], list):
        return r"\mathrm{inf}"
    if item in SPELLINGS:
        return rng.choice(SPELLINGS[item].split())
    return rf"\mathrm{{{item}}}" if len(item) > 1 and item[0].isalpha() else item


def _set(items, rng):
    items, parts = list(items), []
    while items:
        # A numeral before a letter needs no sign, unless it ends a divisor.
        is_factor = items[1:2] == ["*"] and str(items[0]).isdigit() and "/" not in parts
        parts.append(_unit(items, rng))
        if is_factor and isinstance(items[1], str) and items[1] in ("x", "y", "n", "m", "t"):
            items.pop(0)
    return " ".join(parts)


def _unicode(items):
    parts = []
    for item in items:
        if not isinstance(item, list):
            parts.append(item)
        elif parts[-1:] == ["dot"]:
            parts[-1] = f"⟨{_unicode(item)}⟩"
        elif parts[-1:] == ["norm"] and "," not in item:
            parts[-1] = f"‖{_unicode(item)}‖"
        elif parts[-1:] == ["norm"] and item[-1] == "1":
            parts[-1] = f"‖{_unicode(item[:-2])}‖₁"
        else:
            parts.append(f"({_unicode(item)})")
    return re.sub(r"(?<=[\w)\]]) (?=[\[!](?!=))|(?<=\w) (?=\()| (?=\^)|(?<=\^) ", "", " ".join(parts))


def in_unicode(text, _rng):
    head, show, formula = text.rpartition("  show ")
    formula = _unicode(_nested(TOKEN.findall(formula)))
    for plain, sign in UNICODE.items():
        formula = formula.replace(plain, sign)
    return f"{head}{show}{formula}\n"


def typeset(text, rng):
    def member(match):
        is_declared = re.search(rf"(assume|iterate) {match[1]}( in (sequences|R\^|N ->)|\[)", text)
        return f"{match[1]}_{{{match[2]}}}" if is_declared and rng.random() < 0.7 else match[0]

    def formula(match):
        latex = _set(_nested(TOKEN.findall(match[2])), rng)
        return f"{match[1]}${MEMBER.sub(member, latex)}$"

    return re.sub(r"(?m)^(  show |  let \w+ = |define [^=]*= )(.*)$", formula, text)
