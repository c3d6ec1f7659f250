"""The workbench beside cvc5, Z3 and SymPy alone, on inequalities with known answers."""

from __future__ import annotations

import re
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from statistics import median

from workbench.checking.claim import check_claim
from workbench.language.documents.drafts import open_draft
from workbench.language.elaboration.standalone import read_claim
from workbench.language.model.claims import Claim

from .measuring import forget, timed
from .rivals import by_cvc5, by_sympy, by_z3

Solver = Callable[[Claim], bool | None]
_SECONDS = 1
_AT_ONCE = 2
_HERE = Path(__file__).parent


def by_workbench(claim: Claim) -> bool | None:
    return {"proved": True, "refuted": False}.get(check_claim(claim, {}).result.verdict)


def cases_in(path: Path) -> list[tuple[Claim, bool]]:
    answers = dict(re.findall(r"^claim (\w+)\s+# (true|false)\b", path.read_text(encoding="utf-8"), re.M))
    claims = {claim.name: claim for claim in open_draft(path).read().claims if isinstance(claim, Claim)}
    return [(claims[name], answer == "true") for name, answer in answers.items()]


def _attempt(solver: Solver, claim: Claim, pipe: Connection) -> None:
    # Nothing handles this signal, so it ends the process, even inside a solver.
    signal.setitimer(signal.ITIMER_PROF, _SECONDS)
    with suppress(NotImplementedError):
        pipe.send(timed(lambda: solver(claim)))


def attempts(solver: Solver, claims: Sequence[Claim]) -> list[tuple[bool | None, float]]:
    """The answer and the CPU time for each claim, from a process of its own."""
    solver(read_claim("exp(x) > 1/2", "x > 1"))  # so that no case pays for imports
    forget()
    context, waiting = get_context("fork"), list(enumerate(claims))
    results: list[tuple[bool | None, float]] = [(None, 0.0)] * len(claims)
    running: dict[Connection, tuple[int, BaseProcess]] = {}
    while waiting or running:
        while waiting and len(running) < _AT_ONCE:
            (index, claim), (reader, writer) = waiting.pop(), context.Pipe(duplex=False)
            running[reader] = index, context.Process(target=_attempt, args=(solver, claim, writer))
            running[reader][1].start()
            writer.close()
        ready = wait(running)
        for reader in [pipe for pipe in running if pipe in ready]:
            index, process = running.pop(reader)
            with reader, suppress(EOFError):
                results[index] = reader.recv()
            process.join()
    return results


def report(name: str, solver: Solver, cases: Sequence[tuple[Claim, bool]]) -> str:
    results = attempts(solver, [claim for claim, _ in cases])
    right, wrong = [], []
    for (claim, truth), (answer, seconds) in zip(cases, results, strict=True):
        if answer == truth:
            right.append((truth, seconds))
        elif answer is not None:
            wrong.append(claim.name)
    proved = sum(truth for truth, _ in right)
    time = f", median {1000 * median(seconds for _, seconds in right):.0f} ms" if right else ""
    faults = f"; WRONG: {', '.join(wrong)}" if wrong else ""
    return f"{name}: {len(right)} decided ({proved} true, {len(right) - proved} false){time}{faults}"


def run() -> Iterator[str]:
    solvers = {"workbench": by_workbench, "cvc5": by_cvc5, "Z3": by_z3, "SymPy": by_sympy}
    if find_spec("cvc5") is None:
        del solvers["cvc5"]
        yield "cvc5 is left out; install the extra `cvc5` to have it"
    tested = sorted((_HERE.parent / "tests" / "cases").glob("inequalities*.wb"))
    for title, paths in (("tests", tested), ("field", [_HERE / "field_inequalities.wb"])):
        cases = [case for path in paths for case in cases_in(path)]
        yield f"{title}: {len(cases)} cases, {sum(truth for _, truth in cases)} of them true"
        for name, solver in solvers.items():
            yield f"  {report(name, solver, cases)}"
