"""Finite classes as NumPy saves them."""

from __future__ import annotations

import io
import os
from fractions import Fraction
from pathlib import Path

from ..faults import InputError
from ..kernel.oracles.classes import TableClass
from .rows import read_bytes, refuse

_BLOCK_CELLS = 1 << 23
_MAX_MB = 3000  # a worker has 4 GB


def read_array(path: Path, label: str) -> TableClass:
    """A hypothesis for each row of a .npy file, on the points 1, 2, …. It is packed a block at a time."""
    import numpy as np

    # Reading reserves as much memory as the limit allows, so ask for no more than the file needs.
    megabytes = os.path.getsize(path) // 1_000_000 + 1 if os.path.isfile(path) else 1
    content = read_bytes(path, min(megabytes, _MAX_MB), "save the labels as truth values, a byte for each")
    try:
        # `np.load` would copy the cells, and so double the memory.
        stream, npy = io.BytesIO(content), np.lib.format
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        )
        shape, by_columns, kind = read_header(stream)
        array = np.frombuffer(content, kind, offset=stream.tell()).reshape(
            shape, order="F" if by_columns else "C"
        )
    except Exception:  # NumPy's reader of headers raises many kinds
        raise InputError(f"{path.name}: this is not a NumPy array of numbers") from None
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf":
        cause = f"this array has shape {array.shape} and type {array.dtype.name}"
        refuse(path, None, f"a table has a row of labels for each hypothesis and is not empty, but {cause}")
    size, width = array.shape
    height, blocks, negatives = 8 * (_BLOCK_CELLS // (8 * width) + 1), [], set()
    for top in range(0, size, height):
        block = np.asarray(array[top : top + height])
        ones = block == 1
        if block.dtype.kind != "b":
            marks = {value: block == value for value in (0, -1)}
            if not (known := ones | marks[0] | marks[-1]).all():
                row, column = np.argwhere(~known)[0]
                raise InputError(
                    f"{path.name}, row {top + row + 1}, column {column + 1}: {block[row, column]} is not "
                    "a label: use 0 and 1, -1 and 1, or True and False"
                )
            negatives |= {value for value, cells in marks.items() if cells.any()}
        # Row i of a block of eight is bit i. This is far quicker than `packbits` down the columns.
        packed = np.zeros(((len(block) + 7) // 8, width), dtype=np.uint8)
        for bit in range(8):
            rows = ones[bit::8]
            packed[: len(rows)] |= rows.view(np.uint8) << bit
        blocks.append(packed.T)
    if len(negatives) > 1:
        refuse(path, None, "both 0 and -1 occur, so it is not clear which is the negative label")
    del array, block, content, stream
    columns = tuple(int.from_bytes(column.tobytes(), "little") for column in np.hstack(blocks))
    return TableClass(label, tuple((Fraction(i + 1),) for i in range(width)), columns, size)
