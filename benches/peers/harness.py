"""Reading the data, running and timing both sides, and scoring their answers."""

import gzip
import json
import resource
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

Row = dict[str, Any]
T = TypeVar("T")

# All that webmine is shown of a labelled row.
INPUT_FIELDS = ["id", "title", "text", "published", "url", "source"]
# A run is not repeated once its repeats have taken this long.
ENOUGH_SECONDS = 4.0


@dataclass
class Entry:
    tool: str
    score: float | None = None
    seconds: float | None = None


@dataclass
class Comparison:
    """One data set's entries, webmine's first."""

    data: str
    size: int
    unit: str
    entries: list[Entry]
    measure: str = ""


@dataclass
class Timed(Generic[T]):
    found: T
    seconds: float


def parse(lines: str) -> list[Row]:
    return [json.loads(line) for line in lines.split("\n") if line.strip()]


def read(path: Path) -> list[Row]:
    content = path.read_bytes()
    return parse((gzip.decompress(content) if path.suffix == ".gz" else content).decode())


def call(*command: object, stdin: str = "") -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8")
    # webmine also ends with 1 after naming a row's impossible date. A missing row fails in `column`.
    if done.returncode != 0 and not (done.returncode == 1 and done.stdout):
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Harness:
    data: Path
    binary: Path
    programs: Path
    scratch: Path
    speed_only: bool
    runs: int

    def rows(self, name: str) -> list[Row]:
        return read(self.data / f"{name}.jsonl.gz")

    def folder(self, name: str) -> Path:
        """A folder of the data, or else the contents of the archive of that name."""
        if (self.data / name).is_dir():
            return self.data / name
        unpacked = self.scratch / name
        with tarfile.open(self.data / f"{name}.tar.xz") as archive:
            archive.extractall(unpacked, filter="data")
        return unpacked / unpacked.name if (unpacked / unpacked.name).is_dir() else unpacked

    def write(self, name: str, rows: Iterable[Row]) -> Path:
        path = self.scratch / name
        path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
        return path

    def fastest(self, run: Callable[[], Timed[T]]) -> Timed[T]:
        done = [run()]
        while len(done) < self.runs and sum(each.seconds for each in done) < ENOUGH_SECONDS:
            done.append(run())
        return min(done, key=lambda each: each.seconds)

    def python(self, work: Callable[..., T], *args: object) -> Timed[T]:
        """A peer's work alone, in this process."""

        def run() -> Timed[T]:
            start = time.process_time()
            found = work(*args)
            return Timed(found, time.process_time() - start)

        return self.fastest(run)

    def rust(self, program: str, problem: object) -> Timed[Any]:
        """A program that times its own work."""
        stdin = json.dumps(problem, ensure_ascii=False)
        return self.fastest(lambda: Timed(**json.loads(call(self.programs / program, stdin=stdin))))

    def webmine(self, *args: object) -> Timed[list[Row]]:
        """The whole process, with its start-up, reading and printing."""

        def run() -> Timed[list[Row]]:
            start = children_seconds()
            printed = call(self.binary, *args, "--threads", 1)
            return Timed(parse(printed), children_seconds() - start)

        return self.fastest(run)

    def webmine_on(self, rows: list[Row], *args: object) -> Timed[list[Row]]:
        """The process on these rows, less a run on the first alone, which is its start-up."""
        shown = [{field: row[field] for field in INPUT_FIELDS if field in row} for row in rows]
        start_up = self.webmine(*args, self.write("first.jsonl", shown[:1]))
        whole = self.webmine(*args, self.write("all.jsonl", shown))
        return less_start_up(whole, start_up)

    def score(self, measure: str, gold: list[Row], found: Sequence[object]) -> float | None:
        """Scores one answer for each row, by the code that the evaluation programs use."""
        if self.speed_only:
            return None
        answers = [{"gold": row, "found": answer} for row, answer in zip(gold, found, strict=True)]
        return float(call(self.programs / "score", measure, stdin=json.dumps(answers)))

    def entry(self, tool: str, measure: str, gold: list[Row], run: Timed[list[Any]]) -> Entry:
        return Entry(tool, self.score(measure, gold, run.found), run.seconds)


def less_start_up(whole: Timed[T], start_up: Timed[T]) -> Timed[T]:
    """On a busy machine a small set's time can be lost in the noise. It is then 0, and is not printed."""
    return Timed(whole.found, max(whole.seconds - start_up.seconds, 0))


def column(run: Timed[list[Row]], field: str, gold: list[Row]) -> Timed[list[Any]]:
    """One field of webmine's rows, in the order of the gold."""
    by_id = {row["id"]: row[field] for row in run.found}
    return Timed([by_id[row["id"]] for row in gold], run.seconds)


def as_labels(run: Timed[list[Any]]) -> Timed[list[str]]:
    return Timed([str(label) for label in run.found], run.seconds)


def joined(by_site: list[dict[str, Timed[list[T]]]]) -> dict[str, Timed[list[T]]]:
    """Each tool's answers and time over all the sites."""
    totals: dict[str, Timed[list[T]]] = {}
    for runs in by_site:
        for tool, run in runs.items():
            total = totals.setdefault(tool, Timed([], 0.0))
            total.found += run.found
            total.seconds += run.seconds
    return totals
