"""Keeping the memory of a long-lived process flat. Its caches count entries, whatever their size."""

from __future__ import annotations

import gc
import sys

from .budget import off_the_clock

MOST_GROWTH = 800_000  # of Python's blocks, which is about 100 MB
_at_rest = 0


def forget_if_grown() -> None:
    """Empty the bounded caches. Any entry of those may be lost at any time, so this changes no result."""
    global _at_rest
    _at_rest = _at_rest or sys.getallocatedblocks()
    if sys.getallocatedblocks() - _at_rest <= MOST_GROWTH:
        return
    with off_the_clock():
        for name, module in list(sys.modules.items()):
            for value in list(vars(module).values()) if name.startswith("workbench.") else ():
                if hasattr(value, "cache_info") and value.cache_info().maxsize is not None:
                    value.cache_clear()
        gc.collect()
    _at_rest = sys.getallocatedblocks()
