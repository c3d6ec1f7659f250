"""The setting that all HTML templates share."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader, StrictUndefined

from .text import harmless


def templates_of(package: str) -> Environment:
    """Users' text stays text in them: markup is escaped, and control characters are spelled out."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )


def visible(text: str) -> str:
    return "\n".join(map(harmless, text.expandtabs().split("\n")))
