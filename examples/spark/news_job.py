"""Run `webmine analyze` over WARC files on a Spark cluster.

    WEBMINE=/opt/bin/webmine spark-submit news_job.py WARC... --out DIR

The binary does all the work, one stage at a time. Spark sorts the lines that a stage prints and pipes them to
the next. Every machine must see the binary, the inputs and DIR under the same paths.
"""

import argparse
import fcntl
import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

SHUFFLED_STAGES = ("distinct", "decide", "offer", "verify", "join", "gather", "report", "finish")
RESULTS = ("articles", "skipped", "failures")
READING_OPTIONS = ("host", "outlet", "language", "since", "until", "timezone", "max-bytes")
PARQUET_COLUMNS = """
    id STRING, url STRING, title STRING, published STRING, author STRING, source STRING, credit STRING,
    language STRING, text STRING, keywords ARRAY<STRING>, summary STRING, label STRING, confidence DOUBLE,
    tone STRING, tone_score DOUBLE, on_topics ARRAY<STRING>, `group` STRING, event STRING, topic STRING,
    feed STRING, names ARRAY<STRUCT<text: STRING, kind: STRING, `full`: STRING, count: INT>>,
    facts ARRAY<STRUCT<kind: STRING, amount: DOUBLE, approximate: BOOLEAN, `by`: STRING, place: STRING,
        prominence: STRING, sentence: STRING>>,
    subject_tones MAP<STRING, STRUCT<prominence: STRING, mentions: INT, tone: STRING, score: DOUBLE,
        sentences: ARRAY<STRING>>>
"""
FAILURES_SHOWN = 20


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", metavar="WARC", help="each is read by one task")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--format", choices=("jsonl", "parquet"), default="jsonl", help="of the articles")
    parser.add_argument("--partitions", type=int, metavar="N", help="tasks of a stage [default: one a WARC]")
    parser.add_argument("--report-articles", metavar="N", help="the most that the report covers")
    parser.add_argument("--config", metavar="FILE", help="as for `webmine analyze`")
    for name in READING_OPTIONS:
        parser.add_argument(
            f"--{name}", dest=name, action="append", default=[], help="as for `webmine analyze`"
        )
    args = parser.parse_intermixed_args()

    binary = shutil.which(os.environ.get("WEBMINE", "webmine"))
    if binary is None:
        parser.error("set WEBMINE to the path of the webmine binary")
    args.binary = Path(binary).absolute()
    if args.partitions is not None and args.partitions < 1:
        parser.error("--partitions must be at least 1")
    for path in (*args.inputs, args.out):
        if "://" in path:
            parser.error(f"{path}: give a path that every machine has mounted, not a URL")
    for path in args.inputs:
        if not Path(path).exists():
            parser.error(f"{path}: no such file")
    args.out = Path(args.out).absolute()
    if any(char in str(args.out) for char in "*?[]{}\\"):
        parser.error(f"{args.out}: Spark would take this path for a pattern")
    for folder in (args.out / result for result in RESULTS):
        if folder.exists() and not (folder / "_SUCCESS").exists():
            parser.error(f"{folder} is not from an earlier run, and would be replaced")
    return args


def stage_commands(args: argparse.Namespace, results: Path) -> dict[str, list[str]]:
    config = [f"--config={Path(args.config).absolute()}"] if args.config else []
    reading = [f"--{name}={value}" for name in READING_OPTIONS for value in vars(args)[name]]
    options = {
        "annotate": config + reading,
        "join": [f"--report-articles={args.report_articles}"] if args.report_articles else [],
        "report": [*config, f"--out={results}"],
    }
    return {
        stage: [str(args.binary), "stage", stage, *options.get(stage, [])]
        for stage in ("annotate", *SHUFFLED_STAGES)
    }


@dataclass
class Stages:
    """Runs stages, and keeps what they print in a folder, so that a lost executor costs only its tasks."""

    spark: SparkSession
    commands: dict[str, list[str]]
    folder: Path

    def run(self, stage: str, lines: DataFrame) -> None:
        """Pipes each partition through the binary. Any exit status but 0 fails the task."""
        self.spark.sparkContext.setJobDescription(stage)
        threads = self.spark.conf.get("spark.task.cpus", "1")
        command = shlex.join([*self.commands[stage], f"--threads={threads}"])
        # TRANSFORM takes no parameter, so the command is a literal with every special character escaped.
        literal = "".join(f"\\u{ord(char):04x}" if char in "\\'\"$" else char for char in command)
        tabs = r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'"
        lines.createOrReplaceTempView("lines")
        printed = self.spark.sql(
            f"SELECT TRANSFORM(key, value) {tabs} USING 'exec {literal}'"
            f" AS (address STRING, key STRING, value STRING) {tabs} FROM lines"
        )
        printed.write.partitionBy("address").parquet(f"file:{self.folder / stage}")

    def lines_for(self, address: str) -> DataFrame:
        folders = [f"file:{folder}" for folder in sorted(self.folder.glob(f"*/address={address}"))]
        return self.spark.read.schema("key STRING, value STRING").parquet(*folders)


def run_job(stages: Stages, args: argparse.Namespace, results: Path) -> None:
    spark, count = stages.spark, len(args.inputs)
    partitions = args.partitions or max(count, spark.sparkContext.defaultParallelism)
    paths = sql.lit([json.dumps(str(Path(path).absolute())) for path in args.inputs])
    inputs = spark.range(count, numPartitions=count)
    stages.run("annotate", inputs.select(sql.col("id").alias("key"), sql.get(paths, "id").alias("value")))

    for stage in SHUFFLED_STAGES:
        stages.run(stage, stages.lines_for(stage).repartition(partitions, "key").sortWithinPartitions("key"))

    spark.sparkContext.setJobDescription("write")
    for result in RESULTS:
        rows = stages.lines_for(result).sort("key").select("value")
        if result == "articles" and args.format == "parquet":
            columns = rows.select(sql.from_json("value", PARQUET_COLUMNS).alias("row")).select("row.*")
            columns.write.parquet(f"file:{results / result}")
        else:
            rows.write.text(f"file:{results / result}")
    for row in stages.lines_for("failures").sort("key").take(FAILURES_SHOWN):
        note(row.value)


def note(message: str) -> None:
    print(f"news_job: {message}", file=sys.stderr, flush=True)


def publish(results: Path, out: Path, old: Path) -> None:
    """Puts the new results in the place of an earlier run's."""
    old.mkdir()
    for result in list(results.iterdir()):
        if (out / result.name).exists():
            (out / result.name).rename(old / result.name)
        result.rename(out / result.name)


def main() -> int:
    args = parse_arguments()
    out: Path = args.out
    work = out / "_webmine-work"
    results = work / "results"
    commands = stage_commands(args, results)
    # With no input these only check their options, which is quicker here than in four attempts of a task.
    for stage in ("annotate", "join"):
        if subprocess.run(commands[stage], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).returncode:
            return 2

    out.mkdir(parents=True, exist_ok=True)
    with (out / ".webmine-lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            note(f"{out}: another job is using it")
            return 1
        shutil.rmtree(work, ignore_errors=True)
        # Spark's default of 4,096 rows at a time is too much for a small executor when each is an article.
        builder = SparkSession.builder.config("spark.sql.parquet.columnarReaderBatchSize", 256)
        try:
            with builder.appName("webmine").getOrCreate() as spark:
                run_job(Stages(spark, commands, work / "lines"), args, results)
            counts = json.loads((results / "counts.json").read_text(encoding="utf-8"))
            if counts["failures"] and not counts["articles"] + counts["skipped"] + counts["filtered"]:
                note(f"no input could be read, so nothing is written to {out}")
                return 1
            if not counts["articles"] and (out / "articles").exists():
                note(f"no article is left, so {out} is left as it was")
                return 1
            publish(results, out, work / "old")
        finally:
            shutil.rmtree(work, ignore_errors=True)
    note(", ".join(f"{name}: {count}" for name, count in counts.items() if name != "by"))
    note(f"the report is {out / 'report.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
