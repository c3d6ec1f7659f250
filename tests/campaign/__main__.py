"""Run the campaign. The exit status is 1 if it finds a false verdict or a crash."""

import argparse
import gc
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import process_time

from .library import CHAPTERS
from .oracle.judge import AGREES, NO_OPINION
from .planting import PLANTS
from .running import NO_VERDICT, SHARES, run_case

COLUMNS = ("cases", "proved", "refuted", NO_OPINION, NO_VERDICT, "faults", "seconds")


def prepare(plant):
    # As in the workbench's workers: the collector would keep walking over long-lived terms.
    gc.set_threshold(200_000, 20, 20)
    if plant:
        PLANTS[plant]()


def timed_case(options, number):
    start = process_time()
    return number, run_case(options.seed, number, options.timeout, options.kinds), process_time() - start


def findings(options):
    case, numbers = partial(timed_case, options), range(options.first, options.first + options.count)
    if options.jobs == 1:
        prepare(options.plant)
        yield from map(case, numbers)
        return
    with ProcessPoolExecutor(options.jobs, initializer=prepare, initargs=(options.plant,)) as pool:
        yield from pool.map(case, numbers, chunksize=10)


def print_table(counts, kinds):
    rows = [*kinds, "all", *[path.stem for path in CHAPTERS if "chapter" in kinds]]
    print(f"{'':20}" + "".join(f"{column:>12}" for column in COLUMNS))
    for row in rows:
        print(f"{row:20}" + "".join(f"{counts[row, column]:12.0f}" for column in COLUMNS))
    print("`proved` and `refuted` count where the oracle agrees. The seconds are of CPU.")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.campaign", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--timeout", type=float, default=0.2, help="seconds for each case")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes share the cases")
    parser.add_argument("--kinds", nargs="+", choices=SHARES, default=list(SHARES))
    parser.add_argument("--plant", choices=PLANTS, help="first make the workbench unsound in this way")
    options, counts = parser.parse_args(), Counter()
    try:
        for number, found, seconds in findings(options):
            column = (
                "faults" if found.is_fault else found.verdict if found.opinion == AGREES else found.opinion
            )
            for row in (found.kind, "all", found.chapter):
                counts.update({(row, "cases"): 1, (row, column): 1, (row, "seconds"): seconds})
            if found.is_fault:
                print(f"Case {number}: {found.opinion}\n{found.text}", flush=True)
    finally:
        print_table(counts, options.kinds)
    return 1 if counts["all", "faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
