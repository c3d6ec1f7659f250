"""An audit for the terminal, as JSON, as a page, and as claims to go on from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from markupsafe import Markup
from rich.console import Console

from ..report.document import formulas
from ..report.document.mathml import to_mathml
from ..report.templates import templates_of
from ..report.text import harmless, write, write_line
from .findings import STATUSES, Audit, Finding

_CLAIMS_HEADING = """\
# The links of an audit, as they were read. Each reading is a guess: compare it with the notes.
# An open link will be refuted until you assume what you know of its unknown quantities."""
_LABEL_WIDTH = len("counterexample: ")


def counts(audit: Audit) -> str:
    found = Counter(link.status for link in audit.links)
    parts = ", ".join(f"{found[status]} {status}" for status in STATUSES)
    return f"{len(audit.links)} link{'s' * (len(audit.links) != 1)}: {parts}."


def details(link: Finding) -> Iterator[tuple[str, str]]:
    """All that is said of a link, each part with its label."""
    example = link.counterexample
    pairs = [*example.values, *(side for side in example.sides if side[0] != side[1])] if example else []
    rows = (
        ("why", link.reason),
        ("read as", link.reading),
        *(("" if n else "where", f"{name} is {latex}") for n, (name, latex) in enumerate(link.legend)),
        ("conditions", "; ".join(link.conditions)),
        (
            "counterexample",
            ", ".join(
                f"{name}{' ' if value[:1] == '≈' else ' = '}{value}" for name, value in dict(pairs).items()
            ),
        ),
        ("repair", link.repair and f"{link.repair}: {link.repaired}"),
    )
    return ((label, text) for label, text in rows if text)


def write_finding(console: Console, link: Finding, place: str) -> None:
    write_line(console, f"{place}: {link.status}", "bold red" if link.status == "suspect" else "bold")
    for label, text in (("link", link.text), *details(link)):
        write(console, text, (label and f"{label}:").ljust(_LABEL_WIDTH), 4)
    console.print()


def write_audit(console: Console, audit: Audit, verbose: bool) -> None:
    for link in audit.links if verbose else audit.suspects:
        write_finding(console, link, f"{link.file}:{link.line}")
    write(console, counts(audit), style="bold")


def audit_json(audit: Audit) -> dict[str, object]:
    def entry(link: Finding) -> dict[str, object]:
        example = link.counterexample
        return {
            **{
                key: getattr(link, key) for key in ("file", "line", "text", "reading", "status", "conditions")
            },
            "counterexample": example and {"values": dict(example.values), "sides": dict(example.sides)},
            "repair": link.repair and f"{link.repair}: {link.repaired}",
            "reason": link.reason,
            "unknowns": dict(link.legend),
        }

    return {"links": list(map(entry, audit.links))}


def typeset(*spellings: str) -> Markup:
    """The first that the typesetter knows."""
    return to_mathml(next((one for one in spellings if one and formulas.read(one)), spellings[0]), large=True)


_TEMPLATES = templates_of(__package__)
_TEMPLATES.globals |= {"details": details, "typeset": typeset}


def details_html(link: Finding) -> Markup:
    return Markup(_TEMPLATES.get_template("details.html").render(link=link))


def audit_page(audit: Audit) -> str:
    files = [
        (file, list(links))
        for file, links in groupby(audit.links, lambda link: link.file.partition(":cell ")[0])
    ]
    found = Counter(link.status for link in audit.links)
    numbers = {status: found[status] for status in STATUSES}
    return _TEMPLATES.get_template("audit.html").render(audit=audit, files=files, counts=numbers)


def audit_claims(audit: Audit) -> str:
    """The links that were read as comparisons. The author's text stands only in comments."""
    used, blocks = Counter[str](), [_CLAIMS_HEADING]
    for link in audit.links:
        if link.claim and link.status in ("holds", "suspect", "open"):
            stem = re.sub(r"[^A-Za-z0-9]+", "_", Path(link.file.replace(".ipynb:", "_")).stem).strip("_")
            used[name := f"link_{stem}_{link.line}"] += 1
            remarks = [
                f"{link.file}:{link.line}: {link.status}",
                link.text,
                *(f"{n} is {latex}" for n, latex in link.legend),
            ]
            remarks += ["Only what differs inside the two sides is stated."] * link.is_inner
            header = f"claim {name}" + f"_{used[name]}" * (used[name] > 1)
            blocks.append(
                "\n".join(
                    [
                        *(f"# {harmless(one)}" for one in remarks),
                        header,
                        *(f"  {line}" for line in link.claim),
                    ]
                )
            )
    return "\n\n".join(blocks) + "\n"
