import os
import shutil
import signal
from pathlib import Path

import pytest

from workbench.faults import InputError
from workbench.runtime import replacing
from workbench.runtime.files import read_limited
from workbench.runtime.outputs import writing

pytestmark = pytest.mark.usefixtures("write")
A, B = Path("a"), Path("b")


def save(files, reading=(), **options):
    said = []
    with writing(said.append) as outputs:
        for path in reading:
            read_limited(path, 1, "")
        outputs.write(files, **options)
    return said


def folder():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_only_our_unedited_output_goes_without_a_backup():
    A.write_bytes(b"mine")
    assert save({A: b"1"}) == ["The earlier a is kept as a.~1~."]
    assert save({A: b"2"}) == []
    A.write_bytes(b"edited")
    assert save({A: b"3"}) == ["The earlier a is kept as a.~2~."]
    assert folder() == {"a": b"3", "a.~1~": b"mine", "a.~2~": b"edited"}


def test_the_newest_backup_has_the_highest_number():
    A.write_bytes(b"mine")
    Path("a.~9~").write_bytes(b"old")
    save({A: b"1"})
    assert folder() == {"a": b"1", "a.~9~": b"old", "a.~10~": b"mine"}


def test_without_the_record_nothing_is_lost(monkeypatch):
    save({A: b"1", B: b"same"})
    monkeypatch.setenv("XDG_STATE_HOME", str(B.absolute()))  # a file, so nothing can be kept there
    save({A: b"2", B: b"same"})
    assert folder() == {"a": b"2", "a.~1~": b"1", "b": b"same"}


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_refused_by_any_name(link):
    save({A: b"ours"})
    link(A, B)
    for read, target in ((A, A), (A, B), (B, A)):
        with pytest.raises(InputError, match="which this run reads"):
            save({Path("c"): b"", target: b"new"}, reading=[read])
    assert folder() == {"a": b"ours", "b": b"ours"}


def test_a_link_and_the_permissions_stay():
    A.write_bytes(b"mine")
    A.chmod(0o640)
    B.symlink_to(A)
    assert save({B: b"new"}) == ["The earlier b is kept as a.~1~."]
    assert B.is_symlink() and A.read_bytes() == b"new"
    assert [Path(name).stat().st_mode & 0o777 for name in ("a", "a.~1~")] == [0o640, 0o640]


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (B.mkdir, "it is a folder"),
        (lambda: os.mkfifo(B), "device or a pipe"),
        (lambda: B.symlink_to("/dev/stdout"), "device or a pipe|own messages"),
        (lambda: B.touch(0o444), "write-protected"),
        (lambda: B.symlink_to(B), "cannot write b"),
        (lambda: B.symlink_to("no/b"), "no folder"),
        (lambda: B.symlink_to(A), "the same path"),
    ],
)
def test_a_bad_target_is_found_beforehand(prepare, cause):
    prepare()
    with pytest.raises(InputError, match=cause), writing(print) as outputs:
        outputs.check(A, B)


@pytest.mark.parametrize(("made", "cause"), [(A, "the same path"), (A / "b", "is to be a file")])
def test_a_path_is_not_both_file_and_folder(made, cause):
    with pytest.raises(InputError, match=cause):
        save({A: b""}, folders=[made])


def test_stale_files_go_but_no_work_does():
    save({A: b"ours", B: b"ours", Path("read"): b"ours", Path("target"): b"ours"})
    B.write_bytes(b"edited")
    Path("link").symlink_to("target")
    save({}, reading=[Path("read")], stale=[A, B, Path("read"), Path("link"), Path("absent")])
    assert folder() == {"b.~1~": b"edited", "read": b"ours", "target": b"ours", "link.~1~": b"ours"}


def test_a_full_disk_changes_nothing(monkeypatch):
    A.write_bytes(b"mine")
    B.write_bytes(b"mine")

    def fail_on_b(old, _):
        if old.name == "b":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copystat", fail_on_b)
    with pytest.raises(InputError, match="cannot write b: No space"):
        save({A: b"1", B: b"2"})
    assert folder() == {"a": b"mine", "b": b"mine"}


def test_ctrl_c_waits_until_the_files_agree(monkeypatch):
    A.write_bytes(b"mine")
    monkeypatch.setattr(replacing.ledger, "record", lambda *_: signal.raise_signal(signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            save({A: b"1", B: b"2"})
    finally:
        signal.signal(signal.SIGINT, before)
    assert folder() == {"a": b"1", "b": b"2", "a.~1~": b"mine"}
