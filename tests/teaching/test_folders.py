"""Which files are whose, in folders and archives."""

import io
import os
import stat
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from workbench.faults import InputError
from workbench.teaching.exports import collecting, items
from workbench.teaching.exports.collecting import collect

METADATA = """\
---
submission_99:
  :submitters:
  - :name: Ada Lovelace
    :sid: 007
    :email: ada@example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2025-03-01 10:00:00.000000000 Z
...
submission_100:
  :submitters:
  - :name: Ada Lovelace
    :sid: '007'
    :email: ada@example.edu
  - :name: Zoë Müller
    :sid:
    :email: zoe@example.edu
  :history: []
submission_101:
  :submitters:
  - :name: Ada Lovelace
    :sid: '8'
    :email: other@example.edu
"""
# For each layout: its platform, its files, and for each student the names of what counts, oldest first.
LAYOUTS = {
    "moodle with folders": (
        "Moodle",
        [
            "Zoë Müller_11_assignsubmission_file_/hw.wb",
            "Zoë Müller_11_assignsubmission_onlinetext_/onlinetext.html",
            "Wei Li_12_assignsubmission_file/more/hw.wb",
            "Wei Li_13_assignsubmission_file/hw_1_2_x.wb",
            "Default group_assignsubmission_file/hw.wb",
            ". Sukarno_14_assignsubmission_file/.hidden.wb",
            "by email.wb",
        ],
        {
            "Zoë Müller (11)": ["hw.wb", "onlinetext.html"],
            "Wei Li (12)": ["more/hw.wb"],
            "Wei Li (13)": ["hw_1_2_x.wb"],
            "Default group": ["hw.wb"],
            ". Sukarno (14)": [],
            "by email": ["by email.wb"],
        },
    ),
    "moodle without folders": (
        "Moodle",
        [
            "Group 1-Ada_11_assignsubmission_file_hw_2.wb",
            "Participant_12_assignsubmission_onlinetext_onlinetext.html",
        ],
        {"Group 1-Ada (11)": ["hw_2.wb"], "Participant (12)": ["onlinetext.html"]},
    ),
    "canvas": (
        "Canvas",
        [
            "müllerzoë_11_999_hw.wb",
            "müllerzoë_LATE_11_1000_hw-1.wb",
            "müllerzoë_LATE_11_1001_scan.pdf",
            "liwei_12_1003_ex-1.wb",
            "liwei_12_1002_ex-2.wb",
            "liwei_13_1004_hw_1_2_x.wb",
            "group1_14_text.html",
            "LATE_anon_aB3dE_1005_hw.wb",
        ],
        {
            "müllerzoë (11)": ["hw-1.wb", "scan.pdf"],
            "liwei (12)": ["ex-2.wb", "ex-1.wb"],
            "liwei (13)": ["hw_1_2_x.wb"],
            "group1 (14)": ["text.html"],
            "anon_aB3dE": ["hw.wb"],
        },
    ),
    "gradescope": (
        "Gradescope",
        ["submission_metadata.yml", "submission_99/old.wb", "submission_100/hw.wb", "submission_5/hw.wb"],
        {
            "Ada Lovelace (007)": ["hw.wb"],
            "Zoë Müller (zoe@example.edu)": ["hw.wb"],
            "Ada Lovelace (8)": [],
            "submission_5": ["hw.wb"],
        },
    ),
    "plain": (
        None,
        ["ada/hw.wb", "ada/scan.pdf", "bo.pdf", "bo.wb", "j.doe", "j.smith", "nothing/"],
        {
            "ada": ["hw.wb", "scan.pdf"],
            "bo": ["bo.pdf", "bo.wb"],
            "j.doe": ["j.doe"],
            "j.smith": ["j.smith"],
            "nothing": [],
        },
    ),
    "plain, with numbers as in canvas": (
        None,
        ["hw_1_4711_ada.wb", "hw_1_4712_bo.wb"],
        {"hw_1_4711_ada": ["hw_1_4711_ada.wb"], "hw_1_4712_bo": ["hw_1_4712_bo.wb"]},
    ),
}


def zipped(files, method=ZIP_DEFLATED):
    out = io.BytesIO()
    with ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name if isinstance(name, ZipInfo) else ZipInfo(name), content, method)
    return out.getvalue()


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return Path(name)


def names(export):
    return {one.student.label: [file.name for file in one.work] for one in export.submissions}


@pytest.fixture(autouse=True)
def scratch(write):
    """`write` has made a fresh folder the current one."""


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("wrapper", ["", "hw 1/"])
@pytest.mark.parametrize("form", ["archive", "folder", "archive in a folder"])
def test_each_layout_gives_each_student_their_files(layout, wrapper, form):
    platform, files, wanted = LAYOUTS[layout]
    contents = {wrapper + name: METADATA if name.endswith(".yml") else "text" for name in files}
    contents |= {f"__MACOSX/{wrapper}._hw.wb": "x", f"{wrapper}.DS_Store": "x"}
    path = saved("in/export.zip", zipped(contents))
    if form == "folder":
        ZipFile(path).extractall(path := Path("unpacked"))
        for file in path.rglob("*"):
            os.utime(file, (0, 0))
    export = collect(path.parent if form == "archive in a folder" else path)
    assert (export.platform, names(export), export.is_class) == (platform, wanted, True)


def test_canvas_tells_who_was_late_and_what_was_replaced():
    export = collect(saved("e.zip", zipped(dict.fromkeys(LAYOUTS["canvas"][1], "text"))))
    late = {one.student.identifier: one.notes for one in export.submissions if one.late}
    assert late == {"11": ("hw-1.wb replaces an earlier hw.wb",), "anon_aB3dE": ()}


@pytest.mark.parametrize("name", ["Zoë".encode(), "Zoë".encode("cp437"), "Zoe\u0308".encode()])
def test_names_that_are_not_flagged_as_unicode(name):
    blank = "X" * len(name)
    content = zipped({f"{blank}_1_assignsubmission_file\\a.wb": "text"}).replace(blank.encode(), name)
    assert names(collect(saved("e.zip", content))) == {"Zoë (1)": ["a.wb"]}


@pytest.mark.parametrize(
    ("file", "path", "label"),
    [
        ("late/cy.wb", "late/cy.wb", "cy"),
        ("cy_LATE_5_77_hw.wb", "cy_LATE_5_77_hw.wb", "cy (5)"),
        ("Cy_5_assignsubmission_file/hw.wb", "Cy_5_assignsubmission_file/hw.wb", "Cy (5)"),
        ("Cy_5_assignsubmission_file/hw.wb", "Cy_5_assignsubmission_file", "Cy (5)"),
    ],
)
def test_one_student_is_no_class(file, path, label):
    saved(file, b"text")
    export = collect(Path(path))
    assert (list(names(export)), export.is_class) == ([label], False)


def test_a_students_own_archive_is_unpacked():
    export = collect(saved("cy.zip", zipped({"hw/a.wb": "text", "hw/b.pdf": "%PDF"})))
    (cy,) = export.submissions
    assert (cy.student.name, export.is_class) == ("cy", False)
    assert cy.work == (("cy.zip/hw/a.wb", b"text"), ("cy.zip/hw/b.pdf", b""))
    (di,) = collect(saved("di_5_6_a.zip", zipped({"c.zip": ""}))).submissions
    assert di.faults == ("a.zip/c.zip: an archive inside a student's archive is not opened",)


def test_an_export_among_other_things_is_not_one_student():
    saved("in/export.zip", zipped(dict.fromkeys(LAYOUTS["canvas"][1], "text")))
    saved("in/cy.wb", b"text")
    with pytest.raises(InputError, match="export is a whole export from Canvas"):
        collect(Path("in"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and pipes")
def test_only_ordinary_files_are_read():
    saved("private/secret.wb", b"secret")
    saved("in/good.wb", b"text")
    os.symlink("../private/secret.wb", "in/link.wb")
    os.symlink("../private", "in/folder")
    os.mkfifo("in/pipe.wb")
    entry = ZipInfo("a.wb")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    saved("in/zipped.zip", zipped({entry: "../private/secret.wb"}))
    found = {one.student.name: one for one in collect(Path("in")).submissions}
    assert found.pop("good").work == (("good.wb", b"text"),)
    assert sorted(found) == ["folder", "link", "pipe", "zipped"]
    assert all(not one.work and "not an ordinary file" in one.faults[0] for one in found.values())


BAD_ARCHIVES = {
    "leads out of its folder": zipped({"a.wb": "text", "b/../../c.wb": "text"}),
    "leads out of its folder: /": zipped({"a.wb": "text", "/c.wb": "text"}),
    "leads out of its folder: C": zipped({"a.wb": "text", "C:\\c.wb": "text"}),
    "not a zip file": zipped({"a.wb": "text", "b.wb": "text"})[:-30],
    "Bad CRC": zipped({"a.wb": "text", "b.wb": "text"}, 0).replace(b"text", b"next"),
    "unusual way": zipped({"a.wb": "text", "b.wb": "text"}, ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", BAD_ARCHIVES)
def test_a_bad_export_is_refused_but_a_students_bad_archive_is_their_own_affair(cause):
    saved("in/ada.wb", b"text")
    with pytest.raises(InputError, match=cause):
        collect(saved("in/bo.zip", BAD_ARCHIVES[cause]))
    ada, bo = collect(Path("in")).submissions
    assert (len(ada.work), bo.work) == (1, ())
    assert cause in bo.faults[0]
    assert sorted(map(str, Path().rglob("*"))) == ["in", "in/ada.wb", "in/bo.zip"]


def test_the_limits_on_size(monkeypatch):
    monkeypatch.setattr(collecting, "_MB", 100)
    files = {
        "large.wb": "x" * 2001,
        "largest.wb": "x" * 2000,
        "much.zip": zipped({f"{n}.wb": "x" * 2000 for n in range(3)}),
        **{f"many/{n}.pdf": "" for n in range(502)},
    }
    path = saved("e.zip", zipped(files))
    assert {one.student.name: (len(one.work), one.faults) for one in collect(path).submissions} == {
        "large": (0, ("large.wb: it is larger than the limit of 20 MB",)),
        "largest": (1, ()),
        "much": (2, ("much.zip/2.wb: it passes the limit of 50 MB for one student",)),
        "many": (500, ("only the first 500 files are read",)),
    }
    monkeypatch.setattr(collecting, "MAX_CLASS_MB", 59)
    with pytest.raises(InputError, match="limit of 59 MB"):
        collect(path)
    monkeypatch.setattr(items, "MAX_ENTRIES", 504)
    with pytest.raises(InputError, match="limit of 504 files"):
        collect(path)


@pytest.mark.parametrize("text", ["a: [", "- submission_1"])
def test_damaged_metadata_is_refused(text):
    with pytest.raises(InputError, match=r"submission_metadata\.yml"):
        collect(saved("e.zip", zipped({"submission_metadata.yml": text, "submission_1/a.wb": "text"})))
