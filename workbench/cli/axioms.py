"""The `axioms` command."""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from .common import JsonOption, console, print_json

_HEADINGS = {
    "axiom": "Axioms: closed formulas. X, Y and W are any non-empty sets, and Dist(X) the distributions on X."
    " Pr[...] and E[...] without a `~` are over a sample S of m independent draws from D."
    " D^m is the distribution of such a sample, and draws(i in 1..n: P[i]) that of independent draws from"
    " P[1] to P[n]. coin(p, u, x) gives u with probability p, and else x. outcomes(D) is a set of"
    " probability 1, on which bounded(z ~ D: ...) has a bound. A mean exists if the means of the absolute"
    " value, cut off at any height, have a bound.",
    "rule": "Rules: functions of the kernel, for facts whose form depends on the terms.",
    "oracle": "Oracles: functions of the kernel that check evidence about a class.",
}


class _Entry(NamedTuple):
    name: str
    statement: str
    kind: str
    subject: str


def _first_line(documented: object) -> str:
    return (documented.__doc__ or "").partition("\n")[0]


def _entry(name: str, trusted: Callable[..., object]) -> _Entry:
    from ..kernel.axiom import Axiom
    from ..language.printing.plain_text import to_text

    subject = _first_line(sys.modules[trusted.__module__])
    if isinstance(trusted, Axiom):
        return _Entry(name, to_text(trusted.formula), "axiom", subject)
    kind = "oracle" if ".oracles." in trusted.__module__ else "rule"
    return _Entry(name, _first_line(trusted) or subject, kind, subject)


def axioms(as_json: JsonOption = False) -> None:
    """List all that the kernel assumes: its axioms as formulas, and its rules and oracles by name."""
    from ..kernel.registry import RULES
    from ..report.text import write

    entries = [_entry(name, trusted) for name, trusted in RULES.items()]
    entries.sort(key=lambda entry: (list(_HEADINGS).index(entry.kind), entry.subject))
    if as_json:
        print_json({"axioms": [entry._asdict() for entry in entries]})
        return
    out = console()
    for kind, heading in _HEADINGS.items():
        write(out, heading, style="bold")
        for subject, group in groupby((e for e in entries if e.kind == kind), lambda entry: entry.subject):
            out.print()
            write(out, subject, style="italic")
            for entry in group:
                write(out, entry.statement, f"{entry.name}: ", indent=2, label_style="bold")
        out.print()
    write(out, ", ".join(f"{sum(entry.kind == kind for entry in entries)} {kind}s" for kind in _HEADINGS))
