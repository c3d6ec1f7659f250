"""`python -m benchmarks [NAME…]` runs the named benchmarks, or all."""

from __future__ import annotations

import os
import platform
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory


def main() -> None:
    names = sorted(
        {module.name for module in iter_modules([str(Path(__file__).parent)])}
        - {"__main__", "measuring", "planted_slips", "rivals"}
    )
    parser = ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(names))
    chosen = parser.parse_args().names or names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"there is no benchmark {unknown[0]}; there are {', '.join(names)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in chosen:
        print(f"\n{name}", flush=True)
        with TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:  # an empty store of results
            for line in import_module(f"{__package__}.{name}").run():
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
