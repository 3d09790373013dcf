"""Prints webmine's accuracy and one-thread speed beside its peers', as Markdown tables."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

from harness import Comparison, Harness

TASKS = [
    "extraction",
    "reprints",
    "keywords",
    "analyze",
    "categories",
    "tone",
    "topics",
    "kinds",
    "wrappers",
    "hmt",
]
THREAD_COUNTS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"]


def show(task: str, comparison: Comparison) -> None:
    print(f"\n{task}: {comparison.data}, {comparison.size:,} {comparison.unit}\n")
    print(
        f"| tool | {comparison.measure} | {comparison.unit} a second | webmine is this many times as fast |"
    )
    print("| --- | --: | --: | --: |")
    ours = comparison.entries[0].seconds
    for entry in comparison.entries:
        score = "" if entry.score is None else f"{entry.score:.3f}"
        rate = f"{comparison.size / entry.seconds:,.0f}" if entry.seconds else ""
        ratio = f"{entry.seconds / ours:.2f}" if entry.seconds and ours else ""
        print(f"| {entry.tool} | {score} | {rate} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, laid out as README.md says")
    parser.add_argument("webmine", type=Path, help="a release build of the command")
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)}; by default, all")
    parser.add_argument("--speed", action="store_true", help="leave accuracy out")
    parser.add_argument("--runs", type=int, default=5, help="take the least time of this many runs at most")
    parser.add_argument("--programs", type=Path, required=True, help="the folder of benches' built programs")
    args = parser.parse_intermixed_args()
    if unknown := set(args.tasks) - set(TASKS):
        parser.error(f"no such task: {', '.join(sorted(unknown))}")

    # The peers read these when they are imported, which each task does for itself.
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))
    for task in args.tasks or TASKS:
        with tempfile.TemporaryDirectory() as scratch:
            harness = Harness(
                args.data, args.webmine.absolute(), args.programs, Path(scratch), args.speed, args.runs
            )
            for comparison in importlib.import_module(f"tasks.{task}").compare(harness):
                show(task, comparison)


if __name__ == "__main__":
    main()
