"""The questions that searches put to Z3. Only what the kernel's own call returns is a theorem."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from threading import Event, Thread, get_ident
from typing import Any, Literal

import z3
from flint import fmpz

from ..kernel import smt
from ..kernel.build import conj, implies
from ..kernel.oracles.witnesses import Member, Root
from ..kernel.smt import DEFAULT_EFFORT, Model, Theory, Translation, Workspace, current_workspace
from ..kernel.sorts import BOOL
from ..kernel.terms import Term, Var
from ..kernel.theorem import Theorem
from ..runtime.budget import check_time, seconds_left
from .caching import per_job

Answer = Member | Literal["impossible", "undecided"]

_LIMIT = "(set-option :reproducible-resource-limit {})"
# Some fifty times what a unit of Z3's effort takes, so that only a call that has run away is interrupted.
_SECONDS_PER_UNIT = 1e-5
_SHORTEST_WAIT = 0.005
_ROOT_DIGITS = 40


def attempt(goal: Term, theory: Theory, effort: int, workspace: Workspace) -> Theorem | Model | None:
    """The kernel's `attempt`, with a limit on CPU time for the work that Z3 does not count."""
    seconds = min(effort * _SECONDS_PER_UNIT, seconds_left())
    return smt.attempt(goal, (), theory, effort, workspace, partial(_cpu_limit, seconds, workspace))


@contextmanager
def _cpu_limit(seconds: float, workspace: Workspace, interrupt: Callable[[], None]) -> Iterator[None]:
    """Z3's own `timeout` goes by the wall clock, and would end a call early on a busy core."""
    clock: Callable[[], float] = time.process_time
    if hasattr(time, "pthread_getcpuclockid"):
        clock = partial(time.clock_gettime, time.pthread_getcpuclockid(get_ident()))
    deadline, finished = clock() + seconds, Event()

    def watch() -> None:
        while not finished.wait(max(deadline - clock(), _SHORTEST_WAIT)):
            if clock() >= deadline:
                interrupt()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
        if clock() >= deadline:  # not in the watcher: two threads must never be in one context
            workspace.clear()  # later models must not depend on how far this call came


def conclude_after_precheck(
    goal: Term, premises: Sequence[Theorem], effort: int = DEFAULT_EFFORT
) -> Theorem | None:
    """As `conclude` by linear arithmetic, and faster if the goal does not follow.

    The kernel starts a new solver for each question, which costs more than most questions do.
    """
    if _has_model(smt.script(goal, premises, "linear"), effort):
        return None
    return smt.conclude(goal, premises, "linear", effort)


@per_job
def _has_model(script: str, effort: int) -> bool:
    return _values(script, "", current_workspace(), effort) is not None


def truths(
    translation: Translation, flags: Sequence[Term], workspace: Workspace, effort: int = DEFAULT_EFFORT
) -> list[bool] | None:
    """The values of these Boolean variables in a model, from the workspace's one running solver."""
    names = " ".join(translation.unknowns[flag] for flag in flags)
    return _values("\n".join(translation.lines), names, workspace, effort)


def _values(script: str, names: str, workspace: Workspace, effort: int) -> list[bool] | None:
    def run(*commands: str) -> list[str]:
        return str(z3.Z3_eval_smtlib2_string(workspace.context.ref(), "\n".join(commands))).split()

    # A limit that is in force at a `push` stays on the whole context, which the kernel shares.
    opening = _LIMIT.format(0), "(push)", _LIMIT.format(effort)
    try:
        if run(*opening, script, "(check-sat)") != ["sat"]:
            return None
        values = run(f"(get-value ({names}))") if names else []
    except z3.Z3Exception:
        return None
    finally:
        run("(pop)")
    return [value.startswith("true") for value in values[1::2]]


def minimal_core(fixed: Term, optional: Sequence[Term], theory: Theory, effort: int) -> list[int]:
    """The places of some optional formulas that still contradict `fixed`. Earlier ones are dropped first."""
    flags = [Var(f"#{index}", BOOL) for index in range(len(optional))]
    constraint = Constraint(conj(fixed, *map(implies, flags, optional)), theory, effort)
    kept = dict(enumerate(flags))
    for index in range(len(flags)):
        check_time()
        if constraint.excludes([flag for place, flag in kept.items() if place != index]):
            del kept[index]
    return list(kept)


class Constraint:
    """A formula whose solutions are wanted. They are proposals, which the kernel checks."""

    def __init__(self, formula: Term, theory: Theory, effort: int) -> None:
        translation = Translation(theory)
        translation.require(formula)
        self._names = translation.unknowns
        self._solver = current_workspace().solver(theory, effort)
        self._solver.from_string("\n".join(translation.lines))

    def solution(self, unknowns: Iterable[Term]) -> Answer:
        if (answer := self._solver.check()) != z3.sat:
            return "impossible" if answer == z3.unsat else "undecided"
        model = self._solver.model()
        symbols = (z3.Real(self._names.get(name, "unused"), model.ctx) for name in unknowns)
        return tuple(_value(model.eval(symbol, model_completion=True)) for symbol in symbols)

    def simplest(self, wishes: Mapping[Var, Sequence[Fraction | bool]]) -> dict[Var, Fraction | bool] | None:
        """A solution of a linear formula. Each variable in turn gets the first value that will do."""
        solver = self._solver
        if solver.check() != z3.sat:
            return None
        model, symbols = solver.model(), {}
        for variable, values in wishes.items():
            sort = z3.Bool if variable.type == BOOL else z3.Real
            symbols[variable] = symbol = sort(self._names.get(variable, variable.name), solver.ctx)
            for value in values:
                if (
                    solver.check(wish := symbol == (value if isinstance(value, bool) else str(value)))
                    == z3.sat
                ):
                    model = solver.model()
                    solver.add(wish)
                    break
        found = {variable: model.eval(symbol, model_completion=True) for variable, symbol in symbols.items()}
        return {
            v: bool(z3.is_true(value)) if v.type == BOOL else _fraction(value) for v, value in found.items()
        }

    def excludes(self, flags: Sequence[Term]) -> bool:
        """Whether it surely has no solution in which these Boolean variables are all true."""
        symbols = (z3.Bool(self._names[flag], self._solver.ctx) for flag in flags)
        return bool(self._solver.check(*symbols) == z3.unsat)

    def unsolved(self, flags: Sequence[Term], choices: Iterable[int]) -> Iterator[int]:
        """Those choices of truth values for the Boolean variables, as bits, that have no known solution."""
        symbols = (z3.Bool(self._names[flag], self._solver.ctx) for flag in flags)
        literals = [(z3.Not(symbol), symbol) for symbol in symbols]
        for choice in choices:
            check_time()
            if self._solver.check(*(pair[choice >> i & 1] for i, pair in enumerate(literals))) != z3.sat:
                yield choice


def _fraction(value: Any) -> Fraction:
    top, _, bottom = value.as_string().partition("/")
    return Fraction(int(fmpz(top)), int(fmpz(bottom or 1)))


def _value(value: Any) -> Fraction | Root:
    if not z3.is_algebraic_value(value):
        return _fraction(value)
    near, slack = _fraction(value.approx(_ROOT_DIGITS)), Fraction(2, 10**_ROOT_DIGITS)
    return Root(tuple(map(_fraction, value.poly())), near - slack, near + slack)
