"""A certificate chooses its own names. Here each thing gets a plain word that means nothing else."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..faults import InputError
from ..kernel.build import variables
from ..kernel.oracles.classes import Family, class_data, class_term
from ..kernel.sorts import Type
from ..kernel.terms import Def, Lam, Lit, Term, Var, retype, subterms
from ..language.elaboration.definitions import TAKEN
from ..language.model.builtin_classes import RECIPES
from ..language.model.claims import HIDDEN_MARK, WRITTEN_MARK
from ..language.model.class_terms import builtin_class
from ..language.model.constants import constants, inside, transformer
from ..language.model.matrices import DEFINITIONS
from ..language.model.randomness import LAW_MARK, MEAN_MARKS, is_law, is_replacing
from ..language.model.sequences import FACTORIAL
from ..language.model.setting import (
    COUNTABLE,
    LOSS,
    LOSS_RISK,
    LOSS_TRAINING_ERROR,
    POINT,
    RISK,
    SETTING_VARIABLES,
    TRAINING_ERROR,
    ZERO_ONE,
    on,
    point_of,
)
from ..language.model.standard_definitions import (
    MEASURABLE_CLASS,
    MEASURABLE_LEARNER,
    MEASURABLE_LOSSES,
    STANDARD_DEFINITIONS,
)
from ..language.model.vectors import is_built_in
from ..language.syntax.names import NEWER_FUNCTIONS, RESERVED, SET_OPERATIONS, VECTOR_FUNCTIONS, canonical

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]*'*")
_MARKS = re.compile("|".join((HIDDEN_MARK, WRITTEN_MARK, *MEAN_MARKS)))
_OF_A_LOSS = (LOSS_RISK, LOSS_TRAINING_ERROR, MEASURABLE_LOSSES, MEASURABLE_LEARNER)
_STANDARD = (
    *(RISK, TRAINING_ERROR, MEASURABLE_CLASS, ZERO_ONE, COUNTABLE, *_OF_A_LOSS),
    *(d.constant for d in STANDARD_DEFINITIONS.values()),
)
_TAKEN = TAKEN.union(RESERVED, STANDARD_DEFINITIONS, VECTOR_FUNCTIONS, SET_OPERATIONS, ("prod",))


def is_word(name: str) -> bool:
    return _WORD.fullmatch(name) is not None and canonical(name) == name


def _are_words(names: str) -> bool:
    return all(map(is_word, names.split(",")))


def points_in(type_: Type) -> list[Type]:
    """The types that may be those of its points."""
    found = [point_of(type_), *(point for arg in type_.args for point in points_in(arg))]
    return list(dict.fromkeys(filter(None, found)))


def is_notation(term: Term) -> bool:
    """Whether it is, in name and in body, a definition that a sign or a word of the language stands for."""
    return term == FACTORIAL or is_built_in(term) or term in DEFINITIONS or is_replacing(term)


def is_standard(term: Term) -> bool:
    """Whether it is a built-in class, or a definition or variable of the setting, under its own name."""
    if (data := class_data(term)) is not None:
        match = re.fullmatch(r"([a-z_]+)(?:\((0|[1-9][0-9]{0,2})\))?", data.label)
        if match and match[1] in RECIPES:
            with suppress(InputError):
                return term == builtin_class(match[1], (int(match[2]),) if match[2] else (), Path())
        return False
    known = _STANDARD if isinstance(term, Def) else SETTING_VARIABLES
    points = (POINT, *points_in(term.type))
    return is_notation(term) or any(term == on(point, own) for own in known for point in points)


def renamed(terms: Sequence[Term], keeps_words: bool) -> list[Term]:
    """The terms with distinct plain names. A class that had none, but for a table, gets the empty label."""
    bodies = [part for constant in constants(*terms) for part in inside(constant)]
    kinds = dict.fromkeys(kind for part in subterms(*terms, *bodies) for kind in _variables_of(part.type))
    spare = (Type(f"X{n}") if n > 1 else POINT for n in count(1 + (POINT in kinds)))
    types = {kind: next(spare) for kind in kinds if kind != POINT}
    terms = [retype(term, types) for term in terms]
    names: dict[Term, str] = {}
    laws = Counter(variable.name for variable in variables(terms) if is_law(variable))
    taken = {v.name for term in terms for v in term.free if is_standard(v)}
    has_any_loss = LOSS.name in taken
    # The kernel's notation shows these by their names.
    definitions = (one for one in constants(*terms) if isinstance(one, Def) and is_standard(one))
    taken |= {one.name for one in definitions if is_notation(one) or one.name in NEWER_FUNCTIONS}

    def name(thing: Term, wanted: str, letter: str) -> str:
        if thing not in names:
            is_free = wanted not in taken and wanted not in _refused(thing)
            options = (f"{letter}{n}" for n in count(1) if f"{letter}{n}" not in taken)
            names[thing] = wanted if keeps_words and is_free and is_word(wanted) else next(options)
            taken.add(names[thing])
        return names[thing]

    def change(old: Term, new: Term) -> Term:
        match new:
            case Def(wanted, body) if wanted == LOSS.name and has_any_loss:
                return Def(name(old, wanted, "d"), body)
            case Var() | Def() | Lit() if is_standard(old):
                return old
            case Var(wanted) if (
                keeps_words
                and is_law(old)
                and _are_words(wanted.removeprefix(LAW_MARK))
                and laws[wanted] == 1
            ):
                return old
            case Var(wanted, kind):
                return Var(name(old, wanted, "v"), kind)
            case Def(wanted, body):
                return Def(name(old, wanted, "d"), body)
            case Lit(data) if isinstance(data, Family):
                is_inline = keeps_words and inside(new) and not is_word(data.label)
                return class_term(replace(data, label="" if is_inline else name(old, data.label, "C")))
            case Lam(kind, body, hint):
                return new if _are_words(_MARKS.sub("", hint)) else Lam(kind, body, "")
        return new

    return list(map(transformer(change), terms))


def _refused(thing: Term) -> Collection[str]:
    if not isinstance(thing, Var):
        return _TAKEN
    return VECTOR_FUNCTIONS if thing.type.name == "Fun" else ()


def _variables_of(type_: Type) -> list[Type]:
    return [type_] if type_.is_variable else [kind for arg in type_.args for kind in _variables_of(arg)]
