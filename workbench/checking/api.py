"""`check` and `prove`, for Python and for the commands of those names."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..faults import InputError, Place
from ..results import ClaimResult, Displayed
from ..runtime.pool import default_jobs, valid_limit
from ..runtime.processes import warm_up

if TYPE_CHECKING:
    from .runner import Run

# The heavy modules are imported inside the functions, once the workers have been set going.
_CHECKER = "workbench.checking.claim"


@dataclass(frozen=True)
class CheckResult(Displayed):
    claims: tuple[ClaimResult, ...]

    def as_expected(self, strict: bool = False) -> bool:
        return all(claim.as_expected(strict) for claim in self.claims)


def check(*paths: str | os.PathLike[str], timeout: float = 10, jobs: int | None = None) -> CheckResult:
    """Check files and folders; with none, the bundled theorems. `timeout` is in seconds, for each claim.

    A fault in a claim is that claim's verdict. A path that cannot be opened raises InputError.
    """
    return CheckResult(tuple(start_check(paths, timeout, jobs).results()))


def start_check(paths: Sequence[str | os.PathLike[str]], timeout: float, jobs: int | None) -> Run:
    timeout = valid_limit(timeout)
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
        raise InputError(f"the number of jobs must be a whole number from 1 up, not {jobs!r}")
    for path in paths:
        if not isinstance(path, str | os.PathLike) or path == "":
            raise InputError(f"{path!r} is not the path of a file or folder")
    jobs = jobs or default_jobs()
    # One core reads while a second has nothing to do but start the workers.
    warm_up(min(jobs, default_jobs(), 2), _CHECKER)
    from .library import load
    from .runner import Run

    return Run(load([Path(path) for path in paths]), timeout, jobs)


def prove(formula: str, assume: str = "", given: str = "", *, timeout: float = 10) -> ClaimResult:
    """Prove or refute one formula, under assumptions ("A; B") and in a setting ("finite H, realizable")."""
    timeout = valid_limit(timeout)
    for text in (formula, assume, given):
        if not isinstance(text, str):
            raise InputError(f"a formula, its assumptions and its setting are strings, not {text!r}")
    warm_up(1, _CHECKER)
    from ..language.elaboration.standalone import read_claim
    from ..language.model.claims import Claim, Document, Unreadable
    from .library import Source, as_input_error
    from .runner import Run

    claim: Claim | Unreadable
    try:
        claim = read_claim(formula, assume, given)
    except Exception as fault:
        claim = Unreadable("claim", Place("<formula>", 1, 1, len(formula), formula), as_input_error(fault))
    source = Source(Path(), Document(claim.place.file, (), (claim,)))
    (result,) = Run(source.entries, timeout, 1).results()
    return result
