"""The report as one web page."""

from __future__ import annotations

from markupsafe import Markup

from ..templates import templates_of
from ..text import harmless
from .mathml import to_mathml
from .model import Line, Report, plain

_MARKS = {"proved": "✓", "conditional": "△", "refuted": "✗", "rejected": "⊘", "unknown": "?", "error": "!"}


def web_page(report: Report) -> str:
    environment = templates_of(__package__)
    environment.filters |= {"line": line_html, "plain": plain, "math": to_mathml}
    return environment.get_template("page.html").render(report=report, marks=_MARKS)


def line_html(line: Line, large: bool = False) -> Markup:
    parts = []
    for node in line:
        inside = line_html(node.children, large)
        match node.kind:
            case "math":
                parts.append(to_mathml(node.text, large))
            case "display":
                parts.append(Markup('<span class="display">{}</span>').format(to_mathml(node.text, True)))
            case "code":
                parts.append(Markup("<code>{}</code>").format(harmless(node.text)))
            case "em" | "strong":
                parts.append(Markup("<{0}>{1}</{0}>").format(node.kind, inside))
            case "link":
                parts.append(Markup('<a href="{}">{}</a>').format(node.target, inside))
            case "break":
                parts.append(Markup("<br>"))
            case _:
                parts.append(Markup.escape(harmless(node.text)))
    return Markup().join(parts)
