"""From a certificate's nodes to the kernel's verdict, through the kernel's public functions alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, cast

from flint import fmpq, fmpz

from ..faults import InputError
from ..kernel.arithmetic import Undecided
from ..kernel.axioms.expectation import bounded_meaning
from ..kernel.build import point_type
from ..kernel.oracles.classes import FormulaClass, PointSet, TableClass, class_term
from ..kernel.registry import RULES
from ..kernel.smt import Theory, Workspace, attempt
from ..kernel.sorts import KernelError, Type, set_type
from ..kernel.statement import Statement, obligations, obligations_of
from ..kernel.terms import Lit, Op, Term, Var
from ..kernel.theorem import Theorem, assume, conjunct, detach, instantiate
from ..kernel.verdict import Proved, Refuted, accept, failure_at, holds_at, refute_at, refute_by
from ..kernel.worlds import World
from ..language.model.constants import constants
from ..language.model.kinds import dimension_of
from ..runtime.budget import check_time
from .fitting import call
from .reading import Certificate
from .vocabulary import DATA, INFERENCES

MAX_DIGITS = 1_000_000
_ARITIES = {"Fun": 2, "Pair": 2, "Dist": 1}
# How long Z3 needs depends on what it has seen before, so a question that it leaves open is put afresh.
_EFFORTS = (2_000_000, 20_000_000, 2_000_000_000)


class Replay:
    """Raises InputError for what is malformed, and KernelError for evidence that does not hold."""

    def __init__(self, certificate: Certificate, used: Mapping[str, Theorem]) -> None:
        self._used, self._former = used, _former_rules(certificate.format)
        self._values: list[Any] = []
        self._accepted: dict[Theorem, Proved] = {}
        for position, node in enumerate(certificate.nodes):
            check_time()
            with _at(f"node {position}"):
                self._values.append(self._build(node))
        with _at("the evidence"):
            evidence = {key: self._part(part) for key, part in certificate.evidence.items()}
            self.verdict = self._judge(evidence)
        # It equals the verdict's, and has the bound names that its author chose.
        self.statement: Statement = evidence["statement"]

    def steps(self, *names: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """The inferences and rules of these names that were replayed, with their arguments."""
        return (v.origin for v in self._values if isinstance(v, Theorem) and v.origin[0] in names)

    def _part(self, part: Any) -> Any:
        if isinstance(part, str | bool):
            return part
        if type(part) is int and 0 <= part < len(self._values):
            return self._values[part]
        raise InputError("a part must be text, true, false or the position of an earlier node")

    def _build(self, node: Any) -> Any:
        if not (isinstance(node, list) and node and isinstance(node[0], str)):
            raise InputError("a node is a list that starts with its kind")
        kind, parts = node[0], [self._part(part) for part in node[1:]]
        if kind in DATA:
            return _well_formed(call(kind, DATA[kind], parts))
        if function := self._former.get(kind) or INFERENCES.get(kind) or RULES.get(kind):
            return call(kind, function, parts)
        match kind, parts:
            case "conclude", _:
                return call(kind, _conclude, parts)
            case "accept", _:
                written = tuple(one for one in self._values if isinstance(one, Statement))
                proved = call(kind, _accept, [written, *parts])
                self._accepted[proved.theorem] = proved
                return proved.theorem
            case "certificate", [str(name)] if name in self._used:
                return self._used[name]
            case "Integer", [str(digits)] if re.fullmatch(r"-?[0-9]+", digits):
                if len(digits) > MAX_DIGITS:
                    raise InputError(f"a number may have at most {MAX_DIGITS:,} digits")
                return int(fmpz(digits))
            case "Fraction" | "Rational", [int(above), int(below)] if below > 0:
                return (Fraction if kind == "Fraction" else fmpq)(int(above), int(below))
            case "Tuple", _:
                return tuple(parts)
            case "Set", _:
                return frozenset(parts)
            case "Map", _ if all(type(part) is tuple and len(part) == 2 for part in parts):
                return dict(parts)
        raise InputError(f"there is no node {kind[:40]!r} with such parts")

    def _judge(self, evidence: dict[str, Any]) -> Proved | Refuted:
        match evidence:
            case {"statement": Statement() as statement, "proof": Theorem() as proof}:
                if proof not in self._accepted or self._accepted[proof].statement != statement:
                    raise KernelError("the proof does not end by accepting the statement")
                return self._accepted[proof]
            case {"statement": statement, "terms": terms, "world": world}:
                parts = [statement, terms, world, evidence.get("theorem")]
                return cast(Refuted, call("a refutation", _refute, parts))
        raise InputError("expected a statement, with a proof or with terms and a world")


def _former_rules(version: int) -> Mapping[str, Callable[..., Theorem]]:
    """Their derivations need the search, which no other format loads."""
    if version != 1:
        return {}
    from .format_one import FORMER_RULES

    return FORMER_RULES


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as fault:
        raise InputError(f"{place}: {fault.message}") from None
    except KernelError as fault:
        raise KernelError(f"{place}: {fault}") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, Undecided) as fault:
        raise KernelError(
            f"{place}: the kernel cannot use these arguments ({type(fault).__name__})"
        ) from None


def _well_formed(value: Any) -> Any:
    """Types and constants are made without a check, since the reader makes only good ones."""
    match value:
        case Type(name, args) if len(args) != _ARITIES.get(name, 0):
            raise InputError("a type has the wrong number of arguments")
        case Lit(FormulaClass() | TableClass() as data) if value == class_term(data):
            pass
        case Lit(PointSet(points), Type("Fun", (kind, _))) if all(
            value.type == set_type(point_type(size)) for size in (dimension_of(kind), *map(len, points))
        ):
            pass
        case Lit():
            raise InputError("a constant is a class or a set of points, with the type that belongs to it")
    return value


def _conclude(goal: Term, premises: tuple[Theorem, ...], theory: Theory) -> Theorem:
    for effort in _EFFORTS:
        workspace = None if effort == _EFFORTS[0] else Workspace()
        answer = attempt(goal, premises, theory, effort, workspace=workspace)
        if isinstance(answer, Theorem):
            return answer
        if answer is not None:
            break
    raise KernelError("Z3 does not find that the formula follows from its premises")


def _accept(
    written: tuple[Statement, ...],
    assumptions: tuple[Term, ...],
    proof: Theorem,
    definedness: tuple[Theorem, ...],
) -> Proved:
    """Obligations follow the bound names of the statement as written, which a derived rule need not keep."""
    shown, definedness = Statement(assumptions, proof.formula), _with_means(definedness)
    statement = next((one for one in written if one == shown), shown)
    return accept(statement, proof, (*definedness, *_classes_defined(statement, definedness)))


def _with_means(definedness: tuple[Theorem, ...]) -> tuple[Theorem, ...]:
    """In format 1 a mean is defined if its quantity is bounded, which is more than it needs."""
    bounds = [one for one in definedness if isinstance(one.formula, Op) and one.formula.name == "bounded"]
    laws = [conjunct(bounded_meaning(*one.formula.children), 1) for one in bounds]
    return (*definedness, *map(detach, laws, bounds))


def _classes_defined(statement: Statement, given: tuple[Theorem, ...]) -> Iterator[Theorem]:
    """Format 1 may leave out why the formula of a class is defined. Only that is searched for."""
    of_classes = {
        duty.statement
        for part in constants(*statement.parts)
        if isinstance(part, Lit)
        for duty in obligations_of(part, ())
    }
    for duty in of_classes:
        if not any(map(duty.is_shown_by, given)):
            from ..search.arithmetic.prover import prove

            if (theorem := prove(duty.conclusion, [*map(assume, duty.assumptions)])) is not None:
                yield theorem


def _refute(
    statement: Statement, terms: Mapping[Var, Term], world: World, theorem: Theorem | None
) -> Refuted:
    refuted = (
        refute_at(statement, terms, world) if theorem is None else _by_proof(statement, terms, world, theorem)
    )
    if refuted is None:
        raise KernelError("the statement is not found false at the counterexample")
    if any(holds_at(duty, refuted) is False for duty in obligations(statement)):
        raise KernelError("a part of the statement is undefined at the counterexample")
    return refuted


def _by_proof(statement: Statement, terms: Mapping[Var, Term], world: World, theorem: Theorem) -> Refuted:
    failure = failure_at(statement, terms)
    if isinstance(theorem.formula, Op) and theorem.formula.name == "implies":
        # Format 1 may lead from the conclusion to an instance of it, which is what fails in the world.
        instance = failure_at(Statement(statement.assumptions, theorem.formula.args[1]), terms)
        theorem = _conclude(failure, (instantiate(theorem, terms), assume(instance)), "linear")
    return refute_by(statement, terms, theorem, world)
