"""Tables from NumPy arrays, the search on two cores, and its progress."""

import os
from itertools import combinations
from unittest.mock import Mock

import numpy as np
import pytest

import workbench
from workbench.datafiles import npy_files as arrays
from workbench.kernel.oracles.classes import class_term
from workbench.kernel.oracles.tables import table_dimension, table_search
from workbench.kernel.sorts import KernelError
from workbench.kernel.theorem import detach
from workbench.language.elaboration.standalone import read_class
from workbench.runtime import progress
from workbench.search.shattering import table_search as tables
from workbench.search.shattering.dimension_methods import find_bounds
from workbench.search.shattering.findings import Bounds


def bounds(array, folder):
    np.save(folder / "array.npy", array)
    known = Bounds()
    list(find_bounds(class_term(arrays.read_array(folder / "array.npy", "array")), known))
    return known


def by_subsets(array):
    subsets = (s for size in range(8) for s in combinations(range(array.shape[1]), size))
    return max(len(s) for s in subsets if len(set(map(tuple, array[:, s].tolist()))) == 2 ** len(s))


@pytest.mark.parametrize("seed", range(40))
def test_the_search_agrees_with_trying_subsets(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "_BLOCK_CELLS", 100)
    random = np.random.default_rng(seed)
    array = random.random((random.integers(1, 90), 7)) < random.random(7) ** 2
    array = array[:, random.integers(7, size=8)] if seed % 2 else array  # repeated columns
    known = bounds([array, array.astype(float), np.asfortranarray(2 * array - 1)][seed % 3], tmp_path)
    assert known.lower.value == known.upper.value == by_subsets(array)
    chosen = [int(x) - 1 for (x,) in known.lower.points]
    assert len(set(map(tuple, array[:, chosen].tolist()))) == 2 ** len(chosen)


def test_a_second_process_changes_no_answer(tmp_path, monkeypatch):
    array = np.random.default_rng(1).random((100, 12)) < 0.5
    monkeypatch.setattr(tables, "default_jobs", lambda: 1)
    alone = bounds(array, tmp_path)
    monkeypatch.setattr(tables, "default_jobs", lambda: 2)
    monkeypatch.setattr(tables, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(tables, "table_search", here := Mock(wraps=table_search))
    shared = bounds(array, tmp_path)
    assert (shared.lower.points, shared.upper.value) == (alone.lower.points, alone.upper.value)
    assert [call.args[2] for call in here.call_args_list if call.args[1] == shared.upper.value + 1] == [0]


def test_half_a_search_proves_nothing():
    family = read_class("conjunctions(3)")
    even, odd = (table_search(family, 4, first) for first in (0, 1))
    detach(table_dimension(family, 4), even, odd)
    for size, halves in ((4, [even, even]), (4, [even, table_search(family, 4, 3)]), (3, [even, odd])):
        with pytest.raises(KernelError):
            detach(table_dimension(family, size), *halves)


def test_arrays_in_the_api():
    array = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1], [1, 1, 1]])
    result = workbench.vcdim(array)
    assert (result.family, result.lower, result.upper) == ("the 5 × 3 array", 2, 2)
    assert result.shattered_set == (("1",), ("2",))
    assert workbench.shatter(array, "1, 3").missing == ("00", "10")
    assert workbench.shatter(array, np.array([1, 2])).shattered
    assert workbench.shatter("halfspaces(2)", np.array([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]])).count == 6
    with pytest.raises(workbench.InputError, match="outside the domain of the 5 × 3 array"):
        workbench.shatter(array, "0")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((0, 3)), "not empty"),
        (np.zeros(3), "shape"),
        (np.array([[0, 1], [1, np.nan]]), "row 2, column 2: nan is not a label"),
        (np.array([[0, 1], [1, 255]], dtype=np.uint8), "255 is not a label"),
        (np.array([[0, 1], [1, -1]]), "both 0 and -1"),
        (np.array([[None]]), "holds numbers"),
        (np.ma.array([[0, 1]], mask=[[0, 1]]), "masked"),
    ],
)
def test_bad_arrays(array, cause):
    with pytest.raises(workbench.InputError, match=cause):
        workbench.vcdim(array)


@pytest.mark.parametrize("content", [b"", b"0,1\n1,0\n", b"\x93NUMPY\x01\x00\x04\x00{(,\n"])
def test_a_file_that_is_no_array(content, tmp_path):
    (tmp_path / "a.npy").write_bytes(content)
    with pytest.raises(workbench.InputError, match="not a NumPy array"):
        arrays.read_array(tmp_path / "a.npy", "")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_progress_is_written_to_the_terminal_and_wiped(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    screen, terminal = os.openpty()
    os.set_blocking(screen, False)
    progress._run_showing(
        os.ttyname(terminal), bounds, (np.random.default_rng(1).random((70, 12)) < 0.4, tmp_path)
    )
    os.write(terminal, b"\n")
    with open(screen, "rb") as reader, open(terminal, "wb"):
        os.set_blocking(screen, True)
        first, *_, last = filter(None, reader.readline().decode().rstrip("\n").split("\r"))
    assert first.startswith("Looking for") and last.isspace()
