"""The kernel relies on its annotations, so whatever comes from a file is held against them first."""

from __future__ import annotations

from collections import abc
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from inspect import Parameter, Signature, signature
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from ..faults import InputError
from ..kernel.axiom import Axiom
from ..kernel.terms import Term, Var

# Every other integer that the kernel takes is a size, an index or a set of bits.
_SIGNED = ("log_of_product", "Num")
# Only these take a term that lacks the λ of one of its variables.
_COMPOUND = ("Lam", "App", "Op")


class _Unfit(Exception):
    pass


def call(name: str, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    parameters, hints = _declared(function)
    try:
        bound = parameters.bind(*arguments)
    except TypeError:
        raise InputError(f"{name} does not take {len(arguments)} arguments") from None
    fitted: list[Any] = []
    for key, value in bound.arguments.items():
        many = parameters.parameters[key].kind is Parameter.VAR_POSITIONAL
        try:
            fitted += [_fit(item, hints[key], name) for item in (value if many else [value])]
        except _Unfit:
            raise InputError(f"the argument `{key}` of {name} is of the wrong kind") from None
    return function(*fitted)


@cache
def _declared(function: Any) -> tuple[Signature, dict[str, Any]]:
    if isinstance(function, Axiom):
        hints: dict[str, Any] = {}
        for number, pattern in enumerate(function.cases[0][0], 1):
            key = pattern.name if isinstance(pattern, Var) else f"argument{number}"
            hints[key] = Term if isinstance(pattern, Term) else bool
        return Signature([Parameter(key, Parameter.POSITIONAL_ONLY) for key in hints]), hints
    if isinstance(function, type) and issubclass(function, Term):
        _, *parameters = signature(function.__new__).parameters.values()
        return Signature(parameters), get_type_hints(function.__new__)
    return signature(function), get_type_hints(function)


def _fit(value: Any, hint: Any, name: str) -> Any:
    origin, options = get_origin(hint), get_args(hint)
    if hint is Any or hint is abc.Hashable:  # a world checks its own values, and the decoder a constant's
        return value
    if origin in (Union, UnionType):
        for option in options:
            try:
                return _fit(value, option, name)
            except _Unfit:
                continue
    elif origin is Literal:
        if type(value) is str and value in options:
            return value
    elif origin in (tuple, abc.Sequence) and type(value) is tuple:
        if origin is abc.Sequence or options[-1] is ...:
            options = options[:1] * len(value)
        if len(options) == len(value):
            return tuple([_fit(item, option, name) for item, option in zip(value, options, strict=True)])
    elif origin is frozenset and type(value) is frozenset:
        return frozenset(_fit(item, options[0], name) for item in value)
    elif origin is abc.Mapping and type(value) is dict:
        return {_fit(key, options[0], name): _fit(item, options[1], name) for key, item in value.items()}
    elif hint is Fraction and type(value) is int:
        return Fraction(value)
    elif hint is int:
        if type(value) is int and (name in _SIGNED or value >= 0):
            return value
    elif isinstance(value, Term) and value.loose and name not in _COMPOUND:
        raise _Unfit
    elif origin is None and isinstance(value, hint):
        return value
    raise _Unfit
