"""Which files belong to which student, by the names that each platform gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from ...faults import InputError
from ...runtime.files import decode
from ..marks import Platform, Student
from .items import Item, refused

TEXTS = frozenset((".wb", ".txt", ".md", ".tex", ".ipynb", ".docx", ".html", ".htm"))
NO_TEXTS = frozenset(
    f".{name}"
    for name in re.findall(
        r"\w+",
        "pdf png jpg jpeg gif heic webp tif tiff bmp mp3 mp4 mov doc odt pages pptx xlsx 7z rar gz tgz tar",
    )
)
MAX_METADATA_MB = 200
_ENDINGS = TEXTS | NO_TEXTS | {".zip", ".rtf", ".csv", ".py", ".log", ".aux", ".bak", ".markdown", ".text"}
_METADATA = "submission_metadata.yml"
# A folder, or the start of a file's name. Moodle's default group has no number.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_+assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?:(?P<name>\S*?)_)??(?P<late>LATE_|late_)?(?P<id>[1-9][0-9]*|anon_[0-9A-Za-z]{5})_"
    r"(?:(?P<attachment>[1-9][0-9]{0,19})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)


@dataclass
class Folder:
    """What one student handed in, under the names that they gave it."""

    student: Student
    items: list[Item] = field(default_factory=list)
    late: bool = False
    notes: list[str] = field(default_factory=list)


def is_moodle_name(name: str) -> bool:
    return _MOODLE.fullmatch(name) is not None


def sort_out(items: list[Item]) -> tuple[Platform | None, list[Folder]]:
    """What does not fit the platform's layout counts as in a plain folder, so that nobody goes missing."""
    levels = list(_unwrapped(items))
    for level in levels:
        for platform, read in _READERS.items():
            folders, others = read(level)
            if folders:
                return platform, [*folders, *_plain(others)]
    # A lone folder wraps a class only if it holds the work of several.
    return None, next((found for found in map(_plain, levels) if is_several(found)), _plain(items))


def is_several(folders: list[Folder]) -> bool:
    with_text = (any(item.suffix in (*TEXTS, ".zip", "") for item in folder.items) for folder in folders)
    return sum(with_text) > 1


def _unwrapped(items: list[Item]) -> Iterator[list[Item]]:
    """The items, and then again without each folder that holds them all."""
    yield items
    while len({item.parts[0] for item in items}) == 1 and all(any(item.parts[1:]) for item in items):
        items = [_below(item) for item in items]
        yield items


def _below(item: Item) -> Item:
    return replace(item, parts=item.parts[1:] or item.parts)


def _plain(items: list[Item]) -> list[Folder]:
    folders: dict[str, Folder] = {}
    for item in items:
        # The "smith" of a file named j.smith is no ending.
        has_ending = len(item.parts) == 1 and item.suffix in _ENDINGS
        name = PurePosixPath(item.parts[0]).stem if has_ending else item.parts[0]
        folders.setdefault(name, Folder(Student(name))).items.append(_below(item))
    return list(folders.values())


def _moodle(items: list[Item]) -> tuple[list[Folder], list[Item]]:
    folders: dict[Student, Folder] = {}
    others = []
    for item in items:
        if match := _MOODLE.fullmatch(item.parts[0]):
            student = Student(match["name"], match["id"] or "")
            own = replace(item, parts=item.parts[1:] or (match["file"] or item.parts[0],))
            folders.setdefault(student, Folder(student)).items.append(own)
        else:
            others.append(item)
    return list(folders.values()), others


def _canvas(items: list[Item]) -> tuple[list[Folder], list[Item]]:
    folders: dict[Student, Folder] = {}
    others = []
    for item in items:
        if len(item.parts) == 1 and (match := _CANVAS.fullmatch(item.parts[0])):
            student = Student(match["name"] or match["id"], match["id"])
            folder = folders.setdefault(student, Folder(student))
            number = int(match["attachment"] or 0)  # Canvas counts up
            folder.items.append(Item((match["file"] or match["page"],), item.read, (number,)))
            folder.late |= bool(match["late"])
        else:
            others.append(item)
    # Names of one's own, such as hw_1_4711_ada.wb, can look like Canvas's. Their first number is nobody's.
    numbers = {student.identifier for student in folders}
    stems = {
        _first_name(item) for folder in folders.values() for item in folder.items if item.suffix in TEXTS
    }
    is_shared = len(numbers) < len(folders) or (len(numbers) == 1 and len(stems) > 1)
    if is_shared or len(folders) < len(_plain(others)) / 2:
        return [], items
    for folder in folders.values():
        _drop_resubmitted(folder)
    return list(folders.values()), others


def _first_name(item: Item) -> str:
    """Canvas renames a second hw.wb to hw-1.wb."""
    return re.sub(r"-[0-9]+(?=(\.[^.]*)?$)", "", item.path)


def _drop_resubmitted(folder: Folder) -> None:
    """Both ex-1.wb and ex-2.wb count, since they may be two parts. The later one's claims come last."""
    kept: list[Item] = []
    for item in sorted(folder.items, key=lambda item: item.age):
        for old in [old for old in kept if old.path in (item.path, _first_name(item))]:
            kept.remove(old)
            folder.notes.append(f"{item.path} replaces an earlier {old.path}")
        kept.append(item)
    folder.items = kept


def _gradescope(items: list[Item]) -> tuple[list[Folder], list[Item]]:
    metadata = next((item for item in items if item.parts == (_METADATA,)), None)
    if metadata is None:
        return [], items
    files: dict[str, list[Item]] = {}
    for item in items:
        if item is not metadata:
            files.setdefault(item.parts[0], []).append(item)
    folders: dict[str, Folder] = {}
    entries = _submitters(metadata)
    for key in sorted(entries, key=lambda key: (len(key), key)):  # Gradescope counts up
        own = [_below(item) for item in files.pop(key, [])] or [refused((key,), "it is not in the export")]
        for student in entries[key] or [Student(key)]:
            person = student.email.casefold() or student.identifier or f"{student.name} {key}"
            notes = [f"{key} replaces an earlier submission"] if person in folders else []
            if partners := [other.name for other in entries[key] if other is not student]:
                notes.append(f"handed in with {', '.join(partners)}")
            folders[person] = Folder(student, own, notes=notes)
    in_order = sorted(folders.values(), key=lambda folder: folder.student)
    return in_order, [item for rest in files.values() for item in rest]


def _submitters(metadata: Item) -> dict[str, list[Student]]:
    import yaml

    data = metadata.read(MAX_METADATA_MB * 10**6 + 1)
    if len(data) > MAX_METADATA_MB * 10**6:
        raise InputError(f"{_METADATA} is larger than the limit of {MAX_METADATA_MB} MB")
    # Gradescope writes it in pieces, and some of them end the document.
    text = re.sub(r"^(---|\.\.\.) *\r?$", "", decode(data, _METADATA), flags=re.MULTILINE)
    try:
        # The base loader makes only strings, lists and maps. So Ruby's tags do nothing, and 007 stays 007.
        entries = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except (yaml.YAMLError, RecursionError) as fault:
        raise InputError(f"{_METADATA} cannot be read: {fault}") from None
    if not isinstance(entries, dict):
        raise InputError(f"{_METADATA} does not list submissions; export them from Gradescope again")
    return {
        key: [_submitter(person, key) for person in _field(entry, "submitters", list)]
        for key, entry in entries.items()
    }


def _submitter(person: object, key: str) -> Student:
    name, number, email = (_field(person, name, str).strip() for name in ("name", "sid", "email"))
    return Student(name or email or key, "" if number in ("~", "null") else number, email)


def _field(record: object, name: str, kind: type) -> Any:
    """Ruby writes its keys with a colon."""
    value = record.get(f":{name}", record.get(name)) if isinstance(record, dict) else None
    return value if isinstance(value, kind) else kind()


_READERS = {Platform.GRADESCOPE: _gradescope, Platform.MOODLE: _moodle, Platform.CANVAS: _canvas}
