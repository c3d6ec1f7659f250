"""A proof-checking workbench for statistical learning theory."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import check, derive, growth, prove, shatter, vcdim
    from .auditing.api import audit
    from .exchange.to_sympy import to_sympy
    from .faults import InputError
    from .simulation.api import simulate
    from .simulation.free_lunch import no_free_lunch
    from .teaching.api import exercise, grade

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "audit",
    "check",
    "derive",
    "exercise",
    "grade",
    "growth",
    "no_free_lunch",
    "prove",
    "shatter",
    "simulate",
    "to_sympy",
    "vcdim",
]

# Each name is imported when it is first used, which keeps start-up short.
_HOMES = {
    "InputError": ".faults",
    "audit": ".auditing.api",
    "check": ".api",
    "derive": ".api",
    "exercise": ".teaching.api",
    "grade": ".teaching.api",
    "growth": ".api",
    "no_free_lunch": ".simulation.free_lunch",
    "prove": ".api",
    "shatter": ".api",
    "simulate": ".simulation.api",
    "to_sympy": ".exchange.to_sympy",
    "vcdim": ".api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .results import display_with

    display_with(_as_html)
    return getattr(import_module(_HOMES[name], __name__), name)


def _as_html(result: object) -> str | None:
    from .report.notebook import as_html

    return as_html(result)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
