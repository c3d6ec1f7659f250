"""The library's claims, with a small change to the statement, to a step, or to both alike."""

import re

from .library import claims_in, with_definitions

CHANGES = [
    (r"(?<![\w.])\d+(?![\w.])", lambda n: [str(int(n) + 1), str(max(int(n) - 1, 0)), f"({n}/2)", "0"]),
    (r"<=", lambda _: ["<", "<", ">=", "="]),
    (r">=", lambda _: [">", "<=", "="]),
    (r"<(?!=)", lambda _: ["<=", "<=", ">"]),
    (r"(?<!-)>(?!=)", lambda _: [">=", ">=", "<"]),
    (r"(?<= )=(?= )", lambda _: ["<", "<=", ">=", "!="]),
    (r"\+", lambda _: ["-"]),
    (r"-(?!>)", lambda _: ["+"]),
    (r"\b(?:erm|best|h)(?=\))", lambda _: ["erm", "best", "h"]),
    (r"\b(?:R|Rhat)(?=\()", lambda _: ["R", "Rhat"]),
    (r"\b(?:ceil|floor)\b", lambda _: ["ceil", "floor"]),
    (r"\b(?:and|or)\b", lambda _: ["and", "or"]),
    (r"\b(?:forall|exists)\b", lambda _: ["forall", "exists"]),
    (r"(?<=in )N\b", lambda _: ["Z", "R"]),
    (r"\b(?:min|max|inf|sup)(?=\()", lambda word: ["max" if word in ("min", "inf") else "min"]),
    (r"\b(?:true|false)\b", lambda _: ["true", "false"]),
    (r"\bimplies\b", lambda _: ["and", "iff"]),
    (r"\b(?:union|intersect)\b", lambda _: ["union", "intersect"]),
    (r"\b(?:sum|prod)(?=\(\w+ in \w+\.\.)", lambda _: ["sum", "prod"]),
    (r"(?<=, )(?:1|inf)(?=\))", lambda _: ["1", "2", "inf"]),
    (r"(?<=\))\^2|!(?!=)", lambda _: [""]),
    (r"(?<=\[)[tnT](?=\])", lambda index: [f"{index} + 1", f"{index} - 1"]),
    (r"(?<=random )(?:independent|iid) ", lambda _: ["", "independent "]),
    (r"\b(?:E|Var)(?=\[)", lambda _: ["E", "Var"]),
    (r"(?<=\[)[A-Za-z]+: ", lambda _: [""]),
    (r"(?<=D\^)[mn]\b", lambda _: ["m", "1"]),
    (r"\b(?:measurable|countable) ", lambda _: [""]),
    (r"!=", lambda _: ["="]),
    (r"(?<=subset )[TB]\b|(?<=in )[TB]\b", lambda _: ["X"]),
    (r"\bnot |, realizable|\|H\| ?\* ?", lambda _: [""]),
    (r"(?<=assume )[^;\n]*; |; [^;\n]*|  assume [^;\n]*\n", lambda _: [""]),
]


def changed(text, rng):
    """One small change, below the line that names the claim."""
    body = text.index("\n", text.index("claim "))
    spots = [(found, new) for old, new in CHANGES for found in re.compile(old).finditer(text, body)]
    edits = [(found, other) for found, new in spots for other in new(found[0]) if other != found[0]]
    if not edits:
        return text
    # The head is short beside a proof, and matters more.
    head = len(text.partition("  proof\n")[0])
    found, other = rng.choices(edits, [3 if found.start() < head else 1 for found, _ in edits])[0]
    start, end = found.span()
    if rng.random() < 0.5:
        return text[:start] + other + text[end:]
    before, after = text[max(start - 3, body) : start], text[end : end + 3].partition("\n")[0]
    return text[:body] + text[body:].replace(before + found[0] + after, before + other + after)


def mutant(path, rng):
    text = rng.choice(list(claims_in(path).values()))
    return changed(with_definitions(text, path), rng)
