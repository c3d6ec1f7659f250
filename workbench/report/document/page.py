"""The report as one web page."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..text import harmless
from .mathml import to_mathml
from .model import Line, Report, plain

_MARKS = {"proved": "✓", "conditional": "△", "refuted": "✗", "rejected": "⊘", "unknown": "?", "error": "!"}


def web_page(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: _visible(value) if type(value) is str else value,
    )
    environment.filters |= {"line": line_html, "plain": plain, "math": to_mathml}
    return environment.get_template("page.html").render(report=report, marks=_MARKS)


def _visible(text: str) -> str:
    return "\n".join(map(harmless, text.expandtabs().split("\n")))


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
