"""The rows of a display, column by column, and then the reasons that stand beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from .signs import CLOSERS, JOINING, ORDERS, RELATIONS, STOPS, WORDS
from .tokens import ALIGN, GAP, ROW, Token

Row = list[Token]


def rows_of(tokens: Sequence[Token]) -> Iterator[Row]:
    """Without alignment marks. A reason starts with the word "since"."""
    reasons = list(filter(_is_reason, rows := _split(tokens)))
    rows = [row for row in rows if not _is_reason(row)] or [[]]
    has_columns = any(token.text in RELATIONS for cell in _cells(rows[0], False)[1:] for token in cell)
    columns = [*zip_longest(*(_cells(row, has_columns) for row in rows), fillvalue=Row())]
    for number, column in enumerate(columns):
        if not number or any(map(_is_aligned, column)):
            for neighbours in zip(column, column[1:], [*column[2:], []], strict=False):
                _tie(*neighbours)
            yield from [[tokens[0]._replace(text=",")]] if number else ()
            yield from filter(None, map(_without_remark, column))
        else:
            reasons += column
    for reason in (_without_remark(_unbracketed(one)) for one in reasons):
        if any(token.text in RELATIONS for token in reason[1:]):
            yield [reason[0]._replace(text=f"{WORDS}since"), *reason]


def _split(tokens: Sequence[Token]) -> list[Row]:
    rows: list[Row] = [[]]
    braces = 0
    for token in tokens:
        braces += (token.text == "{") - (token.text == "}")
        if token.text == ROW and braces <= 0:
            rows.append([])
        else:
            rows[-1].append(token)
    return rows


def _tie(row: Row, following: Row, third: Row) -> None:
    """Makes plain whether the following row goes on with this one."""
    own, texts, later = map(_signs, (row, following, third))
    if not (own and texts):
        return
    start = [token.text for token in following[: following.index(next(filter(_is_sign, following)))]]
    is_indented = GAP in start or len(start) > 1 or (bool(start) and row[0].text != ALIGN)
    has_link, is_unfinished = not RELATIONS.isdisjoint(texts), RELATIONS.isdisjoint(own) or own[-1] in JOINING
    if own[-1] == texts[0] == row[-1].text and texts[0] in JOINING:  # repeated across the break
        row.pop()
    elif is_unfinished or own[-1] in STOPS:
        return
    elif texts[0] == "-" and has_link and not (is_indented or (start and own[0] in JOINING)):
        following.insert(0, following[0]._replace(text=","))
    elif not has_link and _starts_a_factor(texts[0]):
        is_left_side = bool(later) and later[0] in RELATIONS and GAP not in start and len(start) < 2
        if not is_left_side and (GAP in start or texts[0] in CLOSERS):
            following.insert(len(start), following[0]._replace(text=r"\cdot"))


def _is_sign(token: Token) -> bool:
    return token.text not in (ALIGN, GAP)


def _signs(row: Row) -> list[str]:
    return [token.text for token in row if _is_sign(token)]


def _starts_a_factor(text: str) -> bool:
    is_mark = text in JOINING | STOPS or text == r"\dots" or text.endswith("arrow")
    return text.isascii() and not (is_mark or text.startswith(WORDS))


def _is_reason(row: Row) -> bool:
    """One in brackets, on a row of its own."""
    texts = _signs(row)
    return len(texts) > 2 and texts[0] + texts[-1] == "()" and texts[1].startswith(WORDS)


def _cells(row: Row, has_columns: bool) -> list[Row]:
    """A mark parts two columns if the formula before it is aligned and complete, and does not go on."""
    is_indented = has_columns and [token.text for token in row[:3]] == [ALIGN] * 3
    cells: list[Row] = [[], []] if is_indented else [[]]
    for at, token in enumerate(row):
        if token.text == ALIGN and _is_complete(cells[-1]):
            following, *rest = _signs(row[at:]) or [""]
            is_negative = following == "-" and not RELATIONS.isdisjoint(rest)
            if following not in JOINING or is_negative or (has_columns and following in ORDERS):
                cells.append([])
                continue
        cells[-1].append(token)
    return cells


def _is_complete(cell: Row) -> bool:
    texts = [token.text for token in cell if token.text != GAP]
    signs = _signs(cell)
    is_step = bool(signs) and (signs[0] in JOINING or not RELATIONS.isdisjoint(signs))
    return is_step and ALIGN in texts and texts[-1] not in (ALIGN, *JOINING)


def _is_aligned(cell: Row) -> bool:
    """Whether it is a row of a further chain, and no reason."""
    texts = [token.text for token in cell if token.text != GAP]
    return any(second in RELATIONS for first, second in pairwise((ALIGN, *texts)) if first == ALIGN)


def _unbracketed(cell: Row) -> Row:
    cell = list(filter(_is_sign, cell))
    texts = "".join(token.text for token in cell if token.text in "()[]")
    return cell[1:-1] if cell[2:] and cell[0].text + cell[-1].text == texts in ("()", "[]") else cell


def _is_label(before: Token, opening: Token, words: Token, closing: Token) -> bool:
    """As (AM-GM) is, in brackets of the formula's own and after a space."""
    is_apart = opening.start - before.end > 2 and before.text not in JOINING and before.text[-1] not in "PrE"
    return is_apart and opening.text + closing.text == "()" and words.text.startswith(WORDS)


def _without_remark(row: Row) -> Row:
    """Nor its marks. One that sets off what follows a link becomes a gap."""
    kept: Row = []
    if row[3:] and _is_label(*row[-4:]):
        row = row[:-3]
    for index, token in enumerate(row):
        following = _signs(row[index + 1 : index + 3])
        is_set_off = token.text in (GAP, ALIGN) and kept and kept[-1].text not in JOINING
        is_remark = token.text.startswith(WORDS) and re.match(r"\s*[(\[]", token.text.removeprefix(WORDS))
        has_link = any(other.text in RELATIONS for other in kept)
        is_aside = following[:1] in (["("], ["["]) and (
            token.text == ALIGN or any(f.startswith((WORDS, "\\because")) for f in following)
        )
        if kept and (is_remark or (is_set_off and has_link and is_aside)):
            break
        if token.text in (GAP, ALIGN) and (not kept or kept[-1].text == GAP):
            continue
        if token.text != ALIGN:
            kept.append(token)
        elif has_link and is_set_off:
            kept.append(token._replace(text=GAP))
    return kept
