"""`python -m benchmarks.planted_slips SEED PATH…`: how many slips `audit` flags in links that held."""

from __future__ import annotations

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from workbench.auditing.api import DEFAULT_TIMEOUT, findings, links_in
from workbench.auditing.links import Link
from workbench.auditing.slips import TURNED, scripts_of
from workbench.auditing.tokens import latex_of

_SAMPLE = 300


def _slips(link: Link) -> Iterator[tuple[str, Link]]:
    """Each change of the direction, or of one place on the right side, with its kind."""
    side = link.right

    def put(at: int, *new: str) -> Link:
        new = ("{", *new, "}") if len(new) > 1 else new
        return replace(link, right=(*side[:at], *new, *side[at + 1 :]))

    if link.relation in TURNED:
        yield "direction", replace(link, relation=TURNED[link.relation])
    for at, (text, script) in enumerate(zip(side, scripts_of(side), strict=True)):
        before = side[at - 1] if at else "("
        if text in ("+", "-") and script != "_" and before != "^":
            is_unary = text == "-" and before in ("(", "[", "{")
            yield "sign", put(at) if is_unary else put(at, "+" if text == "-" else "-")
        elif text.isdecimal() and script == "^":
            yield "exponent", put(at, str(int(text) + 1))
        elif text.isdecimal() and not script and int(text):
            yield "factor", put(at, str(2 * int(text)))
        elif text in tuple("ijkt") and script == "_" and side[at + 1 : at + 2] not in (("=",), (r"\in",)):
            yield "index", put(at, text, "+", "1")


def planted(links: Sequence[Link], seed: int) -> list[tuple[str, Link]]:
    """One slip in each of a sample of the links. The kinds that fit a link are equally likely."""
    random, found = Random(seed), list[tuple[str, Link]]()
    for link in random.sample(links, len(links)):
        kinds = defaultdict[str, list[Link]](list)
        for kind, slip in _slips(link):
            kinds[kind].append(slip)
        if kinds:
            kind = random.choice(list(kinds))
            found.append((kind, random.choice(kinds[kind])))
    return found[:_SAMPLE]


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.planted_slips")
    parser.add_argument("seed", type=int)
    parser.add_argument("paths", nargs="+")
    arguments = parser.parse_args()
    links = links_in(arguments.paths)
    judged = zip(links, findings(links, DEFAULT_TIMEOUT, None), strict=True)
    slips = planted([link for link, found in judged if found.status == "holds"], arguments.seed)
    results = findings([link for _, link in slips], DEFAULT_TIMEOUT, None)
    for (kind, link), found in zip(slips, results, strict=True):
        if found.status != "suspect":
            print(f"{found.status}, {kind}: {latex_of((*link.left, link.relation, *link.right))}")
    counts = Counter(found.status for found in results)
    print(f"{counts['suspect']} flagged of {counts.total() - counts['holds']}; {counts['holds']} still hold")


if __name__ == "__main__":
    main()
