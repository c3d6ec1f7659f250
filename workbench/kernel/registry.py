"""Every axiom, rule and oracle of the kernel, by name. Each enters itself when its module is imported."""

from importlib import import_module
from pkgutil import iter_modules

from . import axioms, oracles
from .theorem import RULES

__all__ = ["RULES"]

for _package in (axioms, oracles):
    for _module in iter_modules(_package.__path__):
        import_module(f"{_package.__name__}.{_module.name}")
