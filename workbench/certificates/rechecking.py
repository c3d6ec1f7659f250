"""Rechecking a folder: each certificate after those that it uses, in a process that can be killed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from ..faults import InputError
from ..kernel.sorts import KernelError
from ..kernel.statement import Statement
from ..kernel.theorem import Theorem
from ..kernel.verdict import Proved
from ..runtime.budget import OutOfTime
from ..runtime.pool import WorkerFailed, run_limited, valid_limit
from .naming import is_word
from .reading import Heading, read_certificate, read_heading
from .replay import Replay
from .second_solver import Opinion, ask_cvc5, script
from .showing import shown
from .vocabulary import ASKING_Z3

_MESSAGES = {
    "proved": "true for all values that meet the assumptions",
    "conditional": "true if what it cites is",
    "refuted": "false for some values that meet the assumptions",
}


@dataclass(frozen=True)
class Rechecked:
    heading: Heading
    verdict: str
    message: str
    statement: str | None = None  # None unless the certificate establishes it, or its falsehood
    where: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    opinion: Opinion | None = None
    not_covered: tuple[str, ...] = ()  # the rules whose own calls of Z3 the second solver does not see

    def as_expected(self, strict: bool) -> bool:
        if self.statement is not None and self.heading.expect is not None:
            return self.verdict == self.heading.expect
        return self.verdict == "proved" or (self.verdict == "conditional" and not strict)


@dataclass(frozen=True)
class Replayed:
    result: Rechecked
    theorem: Theorem | None = None
    cited: tuple[tuple[str, Statement], ...] = ()
    scripts: tuple[str, ...] = ()


def replay_file(path: Path, used: Mapping[str, Replayed], with_scripts: bool = False) -> Replayed:
    certificate = read_certificate(path)
    try:
        replay = Replay(certificate, {name: u.theorem for name, u in used.items() if u.theorem is not None})
        return _established(certificate.heading, replay, used, with_scripts)
    except KernelError as fault:
        return Replayed(Rechecked(certificate.heading, "rejected", str(fault)))


def _established(
    heading: Heading, replay: Replay, used: Mapping[str, Replayed], with_scripts: bool
) -> Replayed:
    verdict, theorem, cited = "refuted", None, []
    if isinstance(replay.verdict, Proved):
        verdict, theorem = replay.verdict.verdict, replay.verdict.theorem
        # A cited formula is trusted only under its context, which the theorem does not record.
        own = [(name, Statement(context, formula)) for _, (name, formula, context) in replay.steps("cite")]
        every = dict.fromkeys([*own, *(cite for other in used.values() for cite in other.cited)])
        cited = [(name, fact) for name, fact in every if (name, fact.conclusion) in theorem.cites]
    text = shown([replay.statement, *(fact for _, fact in cited)])
    labels = [name if is_word(name) else "unnamed" for name, _ in cited]
    result = Rechecked(
        heading,
        verdict,
        _MESSAGES[verdict],
        text.statements[0],
        text.where,
        tuple(sorted(map(": ".join, zip(labels, text.statements[1:], strict=True)))),
        not_covered=tuple(sorted({name for name, _ in replay.steps(*ASKING_Z3)})),
    )
    scripts = [script(*arguments[:3]) for _, arguments in replay.steps("conclude")] if with_scripts else []
    return Replayed(result, theorem, tuple(cited), tuple(scripts))


def recheck(folder: Path, timeout: float, with_cvc5: bool = False) -> Iterator[tuple[str, Rechecked]]:
    """The name and the result of each certificate in the folder."""
    timeout = valid_limit(timeout)
    if with_cvc5 and find_spec("cvc5") is None:
        raise InputError("cvc5 is not installed: it comes with the extra `pac-workbench[cvc5]`")
    names = sorted(path.name for path in folder.iterdir() if path.suffix == ".json")
    if not names:
        raise InputError(f"there is no certificate in {folder}")
    waiting: dict[str, Heading] = {}
    done: dict[str, Replayed] = {}
    for name in names:
        try:
            waiting[name] = run_limited(read_heading, (folder / name,), timeout)
        except (InputError, OutOfTime, WorkerFailed) as fault:
            yield name, _failed(Heading(name), fault).result
    while ready := [name for name, heading in waiting.items() if waiting.keys().isdisjoint(heading.uses)]:
        for name in ready:
            heading = waiting.pop(name)
            try:
                done[name] = _settle(folder / name, heading, done, timeout, with_cvc5)
            except (InputError, OutOfTime, WorkerFailed) as fault:
                done[name] = _failed(heading, fault)
            yield name, done[name].result
    for name, heading in waiting.items():
        yield name, Rechecked(heading, "error", "the certificates that it uses lead round in a circle")


def _failed(heading: Heading, fault: Exception) -> Replayed:
    return Replayed(Rechecked(heading, "error" if isinstance(fault, InputError) else "unknown", str(fault)))


def _settle(
    path: Path, heading: Heading, done: Mapping[str, Replayed], timeout: float, with_cvc5: bool
) -> Replayed:
    # A reference is a key among the folder's own results. It never becomes a path.
    for name in heading.uses:
        if name not in done:
            raise InputError(f"it uses {name}, which is not a certificate in this folder")
        if done[name].theorem is None:
            return Replayed(Rechecked(heading, "rejected", f"it uses {name}, which proves nothing"))
    used = {name: done[name] for name in heading.uses}
    replayed = run_limited(replay_file, (path, used, with_cvc5), timeout)
    if not with_cvc5 or replayed.result.statement is None:
        return replayed
    opinion = run_limited(ask_cvc5, (replayed.scripts,), timeout)
    if opinion.contradicted:
        return Replayed(Rechecked(heading, "rejected", "cvc5 contradicts an answer of Z3", opinion=opinion))
    return replace(replayed, result=replace(replayed.result, opinion=opinion), scripts=())
