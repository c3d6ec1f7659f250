"""Theorems, and the inferences that need no solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NamedTuple, NoReturn, ParamSpec, TypeVar

from .build import conj, conjuncts, forall, implies
from .sorts import BOOL, KernelError, Type
from .terms import Op, Term, Var, replace, retype

_P = ParamSpec("_P")
_T = TypeVar("_T")
_NONE: frozenset[Any] = frozenset()
RULES: dict[str, Callable[..., Theorem]] = {}  # `registry` has it complete


class Citation(NamedTuple):
    name: str
    formula: Term


@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    """`formula` holds for all values of the variables at which `hypotheses` do, if the `cites` are true."""

    formula: Term
    hypotheses: frozenset[Term]
    cites: frozenset[Citation]
    rests_on: frozenset[str]
    # The inference and its arguments: the evidence, which can be replayed.
    origin: tuple[str, tuple[Any, ...]] = field(repr=False)

    def __init__(self) -> None:
        raise KernelError("only the kernel's inferences make a theorem")

    def __bool__(self) -> NoReturn:
        raise TypeError("a theorem is not a Python truth value; compare it with None")

    def __getstate__(self) -> dict[str, Any]:
        # Worker processes hand results on without the evidence, which can be large.
        return {**vars(self), "origin": ("received", ())}


def _union(one: frozenset[_T], other: frozenset[_T]) -> frozenset[_T]:
    """Most theorems can share their sets with a premise."""
    return one if other <= one else other if one <= other else one | other


def _infer(
    origin: tuple[str, tuple[Any, ...]],
    formula: Term,
    premises: Sequence[Theorem] = (),
    *,
    hypotheses: Iterable[Term] | None = None,
    rests_on: Iterable[str] = (),
    cites: Iterable[Citation] = (),
) -> Theorem:
    """For the kernel alone. The result inherits all that its premises rest on."""
    inherited: frozenset[Term] = _NONE
    cited, grounds = frozenset(cites) or _NONE, frozenset(rests_on) or _NONE
    for premise in premises:
        if type(premise) is not Theorem:
            raise KernelError("a premise is not a theorem")
        inherited = _union(inherited, premise.hypotheses)
        cited = _union(cited, premise.cites)
        grounds = _union(grounds, premise.rests_on)
    if not isinstance(formula, Term) or formula.type != BOOL or formula.loose:
        raise KernelError("a theorem states a formula")
    theorem = object.__new__(Theorem)
    vars(theorem).update(
        formula=formula,
        hypotheses=inherited if hypotheses is None else frozenset(hypotheses),
        cites=cited,
        rests_on=grounds,
        origin=origin,
    )
    return theorem


def register(name: str, trusted: Callable[..., Theorem]) -> None:
    """Whatever makes a theorem from no premise is entered here, so that the list of them is complete."""
    if not trusted.__module__.startswith(f"{__package__}."):
        raise KernelError(f"{name} is outside the kernel and cannot be a rule")
    if RULES.setdefault(name, trusted) is not trusted:
        raise KernelError(f"there are two rules called {name}")


def rule(fact: Callable[_P, Term]) -> Callable[_P, Theorem]:
    """Trust a function of the kernel to return only true formulas. Its arguments are immutable data."""

    @wraps(fact)
    def instance(*args: _P.args, **kwargs: _P.kwargs) -> Theorem:
        if kwargs or any(isinstance(arg, Term) and arg.loose for arg in args):
            raise KernelError(f"{fact.__name__} takes whole terms, by position")
        return _infer((fact.__name__, args), fact(*args, **kwargs), rests_on=[fact.__name__])

    register(fact.__name__, instance)
    return instance


def assume(formula: Term) -> Theorem:
    return _infer(("assume", (formula,)), formula, hypotheses=[formula])


def cite(name: str, formula: Term, context: Sequence[Term]) -> Theorem:
    """Take on trust that `formula` holds under `context`. Whatever uses it stays marked."""
    origin = ("cite", (name, formula, tuple(context)))
    return _infer(origin, formula, hypotheses=context, cites=[Citation(name, formula)])


def named(theorem: Theorem, name: str) -> Theorem:
    """The same theorem, recorded by `name` in what its users rest on."""
    return _infer(("named", (theorem, name)), theorem.formula, [theorem], rests_on=[name])


def discharge(theorem: Theorem, *hypotheses: Term) -> Theorem:
    """From A, B ⊢ C conclude ⊢ (A and B) implies C."""
    formula = implies(conj(*hypotheses), theorem.formula)
    rest = theorem.hypotheses.difference(hypotheses)
    return _infer(("discharge", (theorem, *hypotheses)), formula, [theorem], hypotheses=rest)


def cut(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """Settle those of the theorem's hypotheses that the lemmas state."""
    used = [lemma for lemma in lemmas if lemma.formula in theorem.hypotheses]
    rest = theorem.hypotheses.difference(lemma.formula for lemma in used)
    hypotheses = rest.union(*(lemma.hypotheses for lemma in used))
    return _infer(("cut", (theorem, *used)), theorem.formula, [theorem, *used], hypotheses=hypotheses)


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    """From (A and B) implies C, from A and from B, conclude C."""
    formula = implication.formula
    if not isinstance(formula, Op) or formula.name != "implies":
        raise KernelError("the theorem is not an implication")
    known = {part for premise in premises for part in conjuncts(premise.formula)}
    if not known.issuperset(conjuncts(formula.args[0])):
        raise KernelError("a condition of the implication is not among the premises")
    return _infer(("detach", (implication, *premises)), formula.args[1], [implication, *premises])


def conjoin(*theorems: Theorem) -> Theorem:
    return _infer(("conjoin", theorems), conj(*(theorem.formula for theorem in theorems)), theorems)


def conjunct(theorem: Theorem, index: int) -> Theorem:
    formula = theorem.formula
    if not isinstance(formula, Op) or formula.name != "and" or not 0 <= index < len(formula.args):
        raise KernelError("the theorem has no such conjunct")
    return _infer(("conjunct", (theorem, index)), formula.args[index], [theorem])


def generalize(theorem: Theorem, variable: Var) -> Theorem:
    if any(variable in hypothesis.free for hypothesis in theorem.hypotheses):
        raise KernelError(f"{variable.name} is not arbitrary: a hypothesis speaks of it")
    return _infer(("generalize", (theorem, variable)), forall(variable, theorem.formula), [theorem])


def instantiate(
    theorem: Theorem, values: Mapping[Var, Term], types: Mapping[Type, Type] | None = None
) -> Theorem:
    """Set type variables, then variables, in the formula and in its hypotheses alike."""
    values, types = dict(values), dict(types or {})
    if not all(isinstance(variable, Var) for variable in values):
        raise KernelError("only variables can be set")

    def instance(formula: Term) -> Term:
        return replace(retype(formula, types), values)

    origin = ("instantiate", (theorem, values, types))
    return _infer(origin, instance(theorem.formula), [theorem], hypotheses=map(instance, theorem.hypotheses))
