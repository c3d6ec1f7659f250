"""The claims in what a student hands in, whatever the kind of file and the prose around them."""

from __future__ import annotations

import io
import json
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import PurePosixPath

from ..faults import InputError
from ..language.documents.markdown_files import read_markdown
from ..language.documents.tex_files import read_tex_alone
from ..language.syntax.lines import SourceLine, source_lines
from ..language.syntax.names import BINDING_FUNCTIONS, FUNCTIONS, GREEK, RESERVED
from ..runtime.files import decode
from .marks import Attachment, Work
from .passages import GAP

MAX_CHARACTERS = 200_000
MAX_UNPACKED_MB = 50  # of a Word file, with its pictures
_PLAIN = ("", ".wb", ".txt", ".text")
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
SUFFIXES = (*_PLAIN, *_MARKDOWN, ".tex", ".ipynb", ".docx", ".html", ".htm")

_HEAD = frozenset(("given", "assume", "let", "show", "proof", "expect", "random", "draw", "iterate"))
_KEYWORDS = _HEAD | {"claim", "class", "define", "have", "cite", "fix", "suppose", "take", "obtain", "case"}
_KEYWORDS |= {"by", "where", "forall", "exists"}
_OURS = _KEYWORDS | RESERVED | FUNCTIONS | GREEK | {"independent", "iid", "finite", "realizable", "subset"}
_OPENING = re.compile(
    r"(?P<kind>claim)\s+(?P<name>[\w']+)\s*[:.]?$|(?P<other>class|define)\s+(?P<own>[\w']+)\s*(?:\(.*\))?\s*=",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"[> ]*(?:```|~~~)|\\(?:end|begin)\b|use\s+[\w., /\"-]+$")
_RELATION = r"[<>=≤≥≠⩽⩾]|!=|\$\s*(?:[<>=]|\\[lg]e|\\neq?\b)"
_STARTS_LINK = re.compile(rf"(?![=]{{3}})(?:{_RELATION})")
_RULED_LINE = re.compile(r"[-=_*~ ]{3,}")
_CONCLUDING = re.compile(r"(?:Therefore|Thus|Hence|So|Then),? +(?=.*[<>=≤≥])")
_MATHEMATICS = re.compile(rf"{_RELATION}|^[-+*/^] *[\d(]|\w[(\[]|[$∈⊆∀∃]|\?\?\?|\bin [A-Z0-9\[({{]")
_GOES_ON = re.compile(r"(?:[-+*/^,;:<>=≤≥(\[{]|\b(?:and|or|implies|by|in))$")
_WORDS = re.compile(r"(?<![\w\\])[^\W\d_]{2,}(?:,? [^\W\d_]+){2,}")
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"  # with tracked changes accepted
_WORD_TWIPS = 120  # a space's share of a paragraph's indentation


@dataclass
class Block:
    """A claim, a class or a definition."""

    kind: str
    name: str
    lines: list[SourceLine] = field(default_factory=list)

    @property
    def gaps(self) -> int:
        return sum(_code(line).count(GAP) for line in self.lines)


def blocks_in(work: Work) -> list[Block]:
    """Raises `InputError` if no attachment can be read. One that cannot does not spoil the others."""
    blocks: list[Block] = []
    faults = []
    for attachment in work:
        try:
            lines = _lines(attachment)
            blocks += blocks_of(lines)
            if any(line.text.strip() for line in lines):
                faults.append(f"{attachment.name} has no line of the form `claim NAME`")
        except InputError as fault:
            faults.append(fault.message)
    if not blocks and (faults or not work):
        raise InputError("; ".join(faults) or "nothing was handed in")
    return blocks


def _lines(attachment: Attachment) -> list[SourceLine]:
    name, data = attachment
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in SUFFIXES and not re.fullmatch(r"\.(?:\d+|.*[ _].*)", suffix):  # as in `Homework 1.2`
        raise InputError(
            f"{name} is of a kind that is not read; hand in the edited sheet as a .wb or .txt file"
        )
    texts = {name: _of_word(data, name) if suffix == ".docx" else decode(data, name)}
    if suffix == ".ipynb":
        texts = _of_notebook(texts[name], name)
    elif suffix in (".html", ".htm"):
        texts = {name: _of_html(texts[name])}
    if sum(map(len, texts.values())) > MAX_CHARACTERS:
        raise InputError(f"{name} has more than the limit of {MAX_CHARACTERS:,} characters")
    found = []
    for file, text in texts.items():
        # The readers of documents know margins and macros. What they pass over is read as it stands.
        if suffix in (*_MARKDOWN, ".ipynb"):
            text = re.sub(r"<!--.*?-->", lambda hidden: "\n" * hidden[0].count("\n"), text, flags=re.DOTALL)
        read = read_tex_alone if suffix == ".tex" else read_markdown
        known = {} if suffix in _PLAIN else {line.number: line for line in read(text, file).lines}
        found += [known.get(line.number, line) for line in source_lines(text, file)]
    return found


def _of_notebook(text: str, name: str) -> dict[str, str]:
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{name} is not a notebook of format 4; open it in Jupyter and save it") from None
    # In a cell of code, the claims may stand in a string.
    return {
        f"{name}:cell {n}": re.sub(r"\"{3}|(?<![\w'])'{3}|'{3}$", "\n```\n", cell)
        for n, cell in enumerate(cells, 1)
    }


def _of_word(data: bytes, name: str) -> str:
    import docx
    from docx.text.paragraph import Paragraph

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MB * 1_000_000:
                raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_MB} MB")
        document = docx.Document(io.BytesIO(data))
        rows = []
        for element in document.element.body.xpath(".//w:p"):
            layout = Paragraph(element, document).paragraph_format
            margin = sum(length.twips for length in (layout.left_indent, layout.first_line_indent) if length)
            text = "".join(run.text for run in element.xpath(_RUNS))
            rows += [" " * min(margin // _WORD_TWIPS, 200) + row for row in text.split("\n")]
    except InputError:
        raise
    except Exception:  # a damaged file fails in any of the layers of its format
        raise InputError(f"{name} is not a Word file; open it in Word and save it as .docx") from None
    return "\n".join(rows)


def _of_html(text: str) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(text, "html.parser")
    for tag in page.find_all(["br", "p", "div", "li", "pre", "tr", "h1", "h2", "h3", "h4"]):
        tag.insert_before("\n")
        tag.insert_after("\n" * (tag.name != "br"))
    return page.get_text()


def _code(line: SourceLine) -> str:
    return line.code.partition("#")[0].strip(" \t\xa0\ufeff")


def _indent(line: SourceLine) -> int:
    code = line.code.expandtabs()
    return len(code) - len(code.lstrip())


def _first_word(code: str) -> str:
    return re.split(r"[^\w']", code, maxsplit=1)[0]


def _is_sentence(code: str) -> bool:
    """Whether three words in a row are none of the language's. Names after `by` do not count."""
    runs = _WORDS.findall(re.sub(r"\bby(?: [\w']+,)+ [\w']+$", "", code))
    return any(sum(word.lower() not in _OURS for word in re.split(",? ", run)) > 2 for run in runs)


def _goes_on(line: SourceLine) -> bool:
    code = _code(line)
    return bool(_GOES_ON.search(code)) and _first_word(code).lower() not in ("proof", "claim")


def blocks_of(lines: Sequence[SourceLine]) -> list[Block]:
    blocks: list[Block] = []
    is_open = False
    for line in (line for line in lines if _code(line)):
        if opening := _OPENING.match(_code(line)):
            kind, name = opening["kind"] or opening["other"], opening["name"] or opening["own"]
            blocks.append(Block(kind.lower(), name, [line]))
            is_open = True
        elif _CLOSING.match(_code(line)) or (
            is_open and blocks[-1].lines[0].file != line.file and not _indent(line)
        ):
            is_open = False
        elif is_open:
            blocks[-1].lines.append(line)
    return [replace(block, lines=list(_mended(list(_without_prose(block.lines))))) for block in blocks]


def _without_prose(lines: Sequence[SourceLine]) -> Iterator[SourceLine]:
    """A line less could change what is stated, and never what a proof shows. So a statement is kept whole."""
    margin = _indent(lines[0])
    start = next((n for n, line in enumerate(lines) if re.fullmatch("proof[:.]?", _code(line).lower())), 0)
    is_flat = len(lines) > 1 and _indent(lines[max(start, 1)]) <= margin and start > 0
    yield from lines[: start + 1]
    last, has_ended = lines[start], False
    for line, following in zip_longest(lines[start + 1 :], lines[start + 2 :]):
        code, word = _code(line), _first_word(_code(line))
        is_inside = _indent(line) > margin or (is_flat and not has_ended)
        is_link = _STARTS_LINK.match(code) is not None
        if not start:
            is_kept = is_inside or (
                not has_ended and (is_link or word in _OURS or code[0] in "+*/^" or _goes_on(last))
            )
        elif _is_sentence(code) and word and word.lower() not in _KEYWORDS and not _CONCLUDING.match(code):
            is_kept = False
        elif is_inside:
            starts_chain = following is not None and _STARTS_LINK.match(_code(following))
            is_kept = bool(
                is_link or starts_chain or _goes_on(last) or word in _KEYWORDS or _MATHEMATICS.search(code)
            )
            is_kept &= not _RULED_LINE.fullmatch(code)
        else:
            is_kept = not has_ended and (
                is_link or _goes_on(last) or bool(re.match(r"have \w+ ?:|by \w", code))
            )
        has_ended |= not is_kept and _indent(line) <= margin
        if is_kept:
            yield (last := line)


def _mended(lines: Sequence[SourceLine]) -> Iterator[SourceLine]:
    """With keywords in small letters, and with the indentation that a web form or Word has lost."""
    least, in_proof = 0, False
    margin = _indent(lines[0])
    is_flat = all(_indent(line) <= margin for line in lines)
    for index, line in enumerate(lines):
        code = line.code.strip(" \t\xa0\ufeff")
        word = _first_word(code)
        is_function = word.lower() in (*FUNCTIONS, *BINDING_FUNCTIONS) and word not in (*FUNCTIONS, *GREEK)
        if word.lower() in _KEYWORDS or (is_function and code.startswith(f"{word}(")):
            code, word = word.lower() + code[len(word) :], word.lower()
        code = re.sub(r"(?<=\s)(?:By|BY)(?=\s)", "by", code)
        if in_proof:
            code = _CONCLUDING.sub("", code, count=1) if _CONCLUDING.match(code) else code
            code = re.sub(r"(?:(?<!\.)\.)?\s*(?:[∎□]|\bQED\b\.?)?$", "", code, count=1) or code
        if word in ("claim", "proof"):
            code = re.sub(r"^([\w' ]+)[:.](?=\s*(?:#|$))", r"\1", code)
        indent = max(0 if is_flat else _indent(line) - margin, least if in_proof else min(index, 1))
        if word == "proof":
            least, in_proof = indent + 1, True
        yield replace(line, text=" " * indent + code, start=0, end=None)


def _renamed(block: Block, exercises: Collection[str]) -> Block:
    """`Claim Decay` answers `decay`."""
    names = [name for name in exercises if name.casefold() == block.name.casefold()]
    if block.kind != "claim" or not names or block.name in names:
        return block
    return Block("claim", names[0], [replace(block.lines[0], text=f"claim {names[0]}"), *block.lines[1:]])


def chosen(
    written: Sequence[Block], exercises: Collection[str] = (), is_earliest: bool = False
) -> list[Block]:
    """Of claims of one name, the last or the earliest with the fewest gaps. Of definitions, the first."""

    def rank(block: Block) -> tuple[bool, int]:
        return any(_code(line) == "proof" for line in block.lines), -block.gaps

    blocks = [_renamed(block, exercises) for block in written]
    best: dict[tuple[str, str], Block] = {}
    for block in blocks:
        key = block.kind, block.name
        is_better = key not in best or (block.kind == "claim" and rank(block) > rank(best[key]))
        if is_better or (block.kind == "claim" and rank(block) == rank(best[key]) and not is_earliest):
            best[key] = block
    return [block for block in blocks if best[block.kind, block.name] is block]
