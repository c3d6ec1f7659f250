"""What a second core gives to the search of a dense table."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from time import monotonic
from unittest.mock import patch

import numpy as np

from workbench.search.shattering import table_search as tables

from .measuring import timed
from .tables import by_workbench


def run() -> Iterator[str]:
    table = np.random.default_rng(0).random((256, 52)) < 0.5
    for cores in (1, 2):
        with patch.object(tables, "default_jobs", return_value=cores):
            began = monotonic()
            answer, seconds = timed(partial(by_workbench, table))
        yield (
            f"256 × 52, half ones, dimension {answer}, cores {cores}: {monotonic() - began:.1f} s, "
            f"with {seconds:.1f} s of CPU in the first process"
        )
