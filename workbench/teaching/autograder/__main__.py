"""What `run_autograder` starts, in /autograder. If it fails, Gradescope reports that and gives no score."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from ..exports.collecting import submission_in
from ..grading import grade_each
from ..sheets import open_source, read_sheet
from .results import results


def main(arguments: list[str]) -> None:
    settings = json.loads(Path("source/settings.json").read_text(encoding="utf-8"))
    sheet = read_sheet(*open_source(Path("source", settings["sheet"])), settings["timeout"])
    if arguments != ["--check"]:
        # Gradescope's default machine has half a core.
        (graded,) = grade_each(sheet, [submission_in(Path("submission"))], settings["timeout"], jobs=1)
        Path("results").mkdir(exist_ok=True)
        Path("results/results.json").write_text(json.dumps(results(graded), indent=2), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
