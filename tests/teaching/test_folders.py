import csv
import json
import os
from pathlib import Path

import pytest

from workbench.teaching import grading
from workbench.teaching.api import exercise, grade

HEAD = "claim decay\n  assume 0 < p < 1; m in N\n  show (1 - p)^m <= exp(-p*m)\n"


def proof(*steps):
    return "  proof\n" + "".join(f"    {step}\n" for step in steps)


PROOF = proof("have t: 1 - p <= exp(-p)", "(1 - p)^m <= exp(-p)^m  by t", "  = exp(-p*m)")


@pytest.fixture
def sheet(write):
    return write("sheet.wb", exercise(write("source.wb", HEAD + PROOF)).sheet)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and pipes")
def test_only_small_ordinary_files_are_read(sheet, write):
    write("in/good.wb", HEAD + PROOF)
    write("in/huge.wb", HEAD + PROOF + "#" * grading.MAX_BYTES)
    write("in/folder.wb/inner.wb", HEAD + PROOF)
    write("in/good.pdf", HEAD + PROOF)
    Path("in/binary.wb").write_bytes(bytes(range(256)))
    os.symlink("../source.wb", "in/link.wb")
    os.mkfifo("in/pipe.wb")
    found = {one.student: one.marks[0].status for one in grade(sheet, "in", timeout=60).submissions}
    refused = dict.fromkeys(("huge", "folder", "good.pdf", "binary", "link", "pipe"), "unreadable")
    assert found == {"good.wb": "correct", **refused}


def test_the_command_writes_a_gradebook_and_feedback(sheet, write, command):
    write("in/=1+1.wb", HEAD + PROOF)
    write("in/bo.wb", HEAD + proof("1 = 2 # \x1b[31m"))
    done = command("grade", sheet, "in", "--json", "--timeout", "60")
    assert [one["score"] for one in json.loads(done.stdout)["submissions"]] == [1, 0]
    assert list(csv.reader(Path("grades.csv").read_text().splitlines())) == [
        ["student", "score", "out of", "decay", "remarks"],
        ["'=1+1", "1", "1", "1", ""],
        ["bo", "0", "1", "0", "decay: wrong"],
    ]
    assert "line 5: 1 = 2 # \\x1b[31m\n  this step is false" in Path("feedback/bo.txt").read_text()
