"""Finding the files to check, and the claims that each may name."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from hashlib import sha256
from pathlib import Path

from ..faults import InputError, Place
from ..language.documents.drafts import EXTRACTORS, Draft, file_of, open_draft
from ..language.documents.extracts import Extract
from ..language.model.claims import FURTHER_RULES, INEQUALITIES, RULES, Claim, Document, Unreadable, Use
from ..language.syntax.lines import line_name
from ..language.syntax.typos import nearest
from ..runtime.serving import describe_fault
from ..runtime.store import THEOREMS

SUFFIXES = (".wb", *EXTRACTORS)
# `use` prefers these, since a notebook is often kept beside a text that says the same.
_PREFERRED = (".wb", ".md", ".tex")
SHEET_MARK = "# workbench sheet "


def bundled_folder() -> Path:
    return THEOREMS.relative_to(Path.cwd()) if THEOREMS.is_relative_to(Path.cwd()) else THEOREMS


@dataclass(eq=False)
class Entry:
    """One claim, at its position in its file."""

    claim: Claim | Unreadable
    source: Source
    position: int


class Source:
    """A document, and the documents that its `use` lines stand for."""

    def __init__(self, path: Path, document: Document) -> None:
        self.path = path
        self.extract = Extract()
        self.used: dict[Use, Source] = {}
        self.faults: list[Entry] = []
        self.hold(document)

    def hold(self, document: Document) -> None:
        self.document = document
        self.entries = [Entry(claim, self, index) for index, claim in enumerate(document.claims)]
        self.named = {entry.claim.name: entry for entry in reversed(self.entries)}

    @property
    def is_empty(self) -> bool:
        return not self.entries and not self.document.definitions

    @property
    def is_sheet(self) -> bool:
        return any(line.code.lstrip().startswith(SHEET_MARK) for line in self.extract.lines)

    def find(self, name: str, user: Entry) -> Entry | str | None:
        """The claim that `user` means by `name`; or why it cannot have it; or None if there is none."""
        if own := self.named.get(name):
            if own.position > user.position:
                line = line_name(own.claim.place, user.claim.place)
                return f"{name} comes later in this file, on {line}: a proof can name only earlier claims"
            return None if own is user else own
        owners = list(dict.fromkeys(source for source in self.used.values() if name in source.named))
        if len(owners) > 1:
            files = " and ".join(source.document.file for source in owners)
            return f"{name} is ambiguous, since {files} each define it: rename one, or drop a `use`"
        if owners:
            return owners[0].named[name]
        if name in (*INEQUALITIES, *FURTHER_RULES):
            return None
        earlier = [*INEQUALITIES, *(entry.claim.name for entry in self.entries[: user.position])]
        near = nearest(name, [*RULES, *earlier, *(known for s in self.used.values() for known in s.named)])
        return near and f"There is no rule or claim {name}. Did you mean {near}?"

    def refuse(self, use: Use, reason: str) -> None:
        self.used.pop(use, None)
        fault = Unreadable(f"use {use.name}", use.place, InputError(reason, use.place))
        self.faults.append(Entry(fault, self, -1))
        self.faults.sort(key=lambda entry: entry.claim.place.line)

    def reaches(self, target: Source) -> bool:
        seen, stack = {self}, [self]
        while stack:
            found = set(stack.pop().used.values()) - seen
            seen |= found
            stack.extend(found)
        return target in seen


# What the bundled chapters were read as, for a caller who opens them again and again.
Readings = dict[Path, tuple[Draft, Document]]


def load(paths: Sequence[Path]) -> list[Entry]:
    return Library(paths, {}).entries()


def _parts(given: list[Source]) -> set[Source]:
    """The files that another one includes. They are checked there. Of a circle, one file is kept."""
    wholes = dict.fromkeys(given)
    for source in reversed(list(wholes)):
        key = os.path.realpath(source.path)
        if any(key in other.extract.included for other in wholes if other is not source):
            del wholes[source]
    return set(given) - set(wholes)


def _with_content(path: Path, found: list[Source], parts: set[Source]) -> list[Source]:
    """A file with nothing to check is a fault, but for the documents of a folder."""
    sources = [source for source in found if source not in parts]
    if os.path.isdir(path):
        sources = [source for source in sources if not source.is_empty or source.path.suffix.lower() == ".wb"]
    if not sources and parts.isdisjoint(found):
        return [_empty(path)]
    return [_empty(source.path) if source.is_empty else source for source in sources]


class Library:
    """Some files and folders, and the files that they use. Those in `texts` are not looked for on disk."""

    def __init__(
        self, paths: Sequence[Path], texts: Mapping[str, str], readings: Readings | None = None
    ) -> None:
        self._readings = {} if readings is None else readings
        self._texts = {os.path.realpath(path): text for path, text in texts.items()}
        self.sources: dict[str, Source] = {}
        self.drafts: dict[Source, Draft] = {}
        self.unlinked: list[Source] = []
        self.unusable: dict[Source, str] = {}
        self._opened = [
            (path, [self._open(file) for file in (files_in(path) if os.path.isdir(path) else [path])])
            for path in paths or [bundled_folder()]
        ]
        self._link()

    def entries(self, on_read: Callable[[Source], None] = lambda _: None) -> list[Entry]:
        """The claims in order, and an entry for each fault outside a claim.

        `on_read` gets each file whose claims will be among them, as soon as it is read.
        """
        given = [source for _, found in self._opened for source in found]
        parts = _parts(given)
        wholes = set(given) - parts
        for source in self._read():
            if source in wholes:
                on_read(source)
        sources = [source for path, found in self._opened for source in _with_content(path, found, parts)]
        entries = [entry for source in dict.fromkeys(sources) for entry in (*source.faults, *source.entries)]
        # Definitions alone are no fault beside claims, but a check of nothing must not pass.
        return entries or _empty(sources[0].path if sources else self._opened[0][0]).entries

    def source_of(self, path: Path) -> Source:
        return self.sources[os.path.realpath(path)]

    def digest(self, timeout: float) -> bytes:
        """Of all that `entries` and their results depend on, but for the tables that the claims name."""
        given = [(path, path.is_dir(), [source.path for source in found]) for path, found in self._opened]
        sources = [
            (
                (
                    key,
                    source.path,
                    source.extract.blocks,
                    source.extract.faults,
                    sorted(source.extract.included),
                ),
                [entry.claim for entry in (*source.faults, *source.entries)],
                [(use, used.path) for use, used in source.used.items()],
            )
            for key, source in self.sources.items()
        ]
        return sha256(pickle.dumps((float(timeout), given, sources))).digest()

    def _link(self) -> None:
        while self.unlinked:
            source = self.unlinked.pop()
            for use in self.drafts[source].uses:
                try:
                    path = _locate(use.name, file_of(use.place, str(source.path)), self._texts)
                    # The claims of an included file are the document's own already.
                    if os.path.realpath(path) not in {
                        os.path.realpath(source.path),
                        *source.extract.included,
                    }:
                        source.used[use] = self._open(path)
                except InputError as fault:
                    source.refuse(use, fault.message)
        uses = [(source, *item) for source in self.sources.values() for item in source.used.items()]
        for source, use, used in [(source, use, used) for source, use, used in uses if used.reaches(source)]:
            source.refuse(use, f"this `use` is circular: {used.path} leads back to {source.path}")

    def _read(self) -> Iterator[Source]:
        """Each file after those that it uses, since it sees their definitions."""
        uses = {source: source.used.values() for source in self.sources.values()}
        for source in TopologicalSorter(uses).static_order():
            for use, used in list(source.used.items()):
                if used in self.unusable:
                    source.refuse(use, f"{used.path} cannot be read: {self.unusable[used]}")
            if source in self.drafts:
                documents = [used.document for used in dict.fromkeys(source.used.values())]
                try:
                    source.hold(self._document(source, documents))
                except Exception as fault:
                    self._give_up(source, fault)
            yield source

    def _document(self, source: Source, used: list[Document]) -> Document:
        draft, key = self.drafts[source], os.path.realpath(source.path)
        is_bundled = Path(key).parent == THEOREMS and self._texts.keys().isdisjoint(
            os.path.realpath(other.path) for other in self.sources.values() if source.reaches(other)
        )
        if not is_bundled:
            return draft.read(used)
        if source.path not in self._readings:
            self._readings[source.path] = draft, draft.read(used)
        return self._readings[source.path][1]

    def _open(self, path: Path) -> Source:
        try:
            key = os.path.realpath(path)
        except ValueError as fault:
            raise InputError(f"cannot open {path}: {fault}") from None
        if key not in self.sources:
            source = Source(path, Document(str(path), (), ()))
            try:
                text = self._texts.get(key)
                if text is not None:
                    self.drafts[source] = Draft(text, str(path))
                else:
                    self.drafts[source] = (
                        self._readings[path][0] if path in self._readings else open_draft(path)
                    )
                source.extract = self.drafts[source].extract
                self.unlinked.append(source)
            except OSError as fault:
                raise InputError(f"cannot open {path}: {fault.strerror or fault}") from None
            except Exception as fault:
                self._give_up(source, fault)
            self.sources[key] = source
        return self.sources[key]

    def _give_up(self, source: Source, fault: Exception) -> None:
        source.hold(_faulty(source.path, as_input_error(fault)).document)
        self.unusable[source] = as_input_error(fault).message


def as_input_error(fault: Exception) -> InputError:
    """Whatever stopped the reader, as a message for the author."""
    if isinstance(fault, RecursionError):
        return InputError("the text nests too deeply to be read")
    return fault if isinstance(fault, InputError) else InputError(describe_fault(fault))


def _faulty(path: Path, fault: InputError) -> Source:
    place = fault.place or Place(str(path), 1, 1, 0, "")
    return Source(path, Document(str(path), (), (Unreadable(path.name or str(path), place, fault),)))


def _empty(path: Path) -> Source:
    advice = (
        "a claim starts with `claim NAME`, and stands in a fenced block tagged `workbench` in Markdown, "
        "in a `workbench` environment in LaTeX. "
        "To check the formulas of notes as they are, run `workbench audit`"
    )
    return _faulty(path, InputError(f"there are no claims in {path}: {advice}"))


def files_in(folder: Path) -> Iterator[Path]:
    try:
        children = sorted(child for child in folder.iterdir() if not child.name.startswith("."))
    except OSError as fault:
        raise InputError(f"cannot open {folder}: {fault.strerror}") from None
    for child in children:
        if not os.path.isdir(child):
            if child.suffix.lower() in SUFFIXES:
                yield child
        elif not child.is_symlink() and not os.path.exists(child / "pyvenv.cfg"):
            yield from files_in(child)


def _locate(name: str, user: Path, in_memory: Collection[str]) -> Path:
    """The file that `use NAME` means in `user`: one beside it, or else a bundled theory."""
    itself = False
    for folder in (user.parent, bundled_folder()):
        named = (folder / f"{name}{suffix}" for suffix in SUFFIXES)
        files = [file for file in named if os.path.isfile(file) or os.path.realpath(file) in in_memory]
        others = [file for file in files if os.path.realpath(file) != os.path.realpath(user)]
        others = [file for file in others if file.suffix in _PREFERRED] or others
        if len(others) > 1:
            raise InputError(f"`use {name}` is ambiguous: there are both {others[0]} and {others[1]}")
        if others:
            return others[0]
        itself = itself or bool(files)
    if itself:
        raise InputError("this `use` is circular: a file cannot use itself")
    theories = ", ".join(
        sorted(file.stem for file in bundled_folder().glob("[a-z]*") if file.suffix in SUFFIXES)
    )
    raise InputError(
        f"there is no {name}.wb, .md, .tex or .ipynb beside this file, and no bundled theory"
        f" of that name (there are: {theories})"
    )
