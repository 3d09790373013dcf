"""Tests news_job.py on this machine against `webmine analyze`.

WEBMINE=target/release/webmine python examples/spark/test_job.py
"""

import gzip
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import pyspark

JOB = Path(__file__).absolute().with_name("news_job.py")
SPARK_HOME = Path(pyspark.__file__).parent
BINARY = Path(os.environ["WEBMINE"]).absolute()
WORDS = """harbour council ferry bridge school clinic market orchard railway museum library stadium engineers
    farmers nurses pupils traders sailors voters builders opened closed repaired funded delayed inspected
    praised moved northern coastal narrow crowded quiet flooded wooden yearly budget storm contract survey"""
NOTICE = "Our newsroom is paid for by its readers, and nothing in these pages may be copied without consent."
STORIES = 20

# Stands in for the binary. One task prints a part of its lines and crashes. Another prints a part and kills
# the executor that started it.
SABOTEUR = """#!/bin/sh
if [ "$2" = decide ] && mkdir {marks}/crashed 2>/dev/null; then
    {binary} "$@" | head -n 3
    exit 101
fi
if [ "$2" = verify ] && ps -ww -o args= -p $PPID | grep -q CoarseGrainedExecutorBackend &&
    mkdir {marks}/killed 2>/dev/null; then
    {binary} "$@" | head -n 3
    kill -9 $PPID
    exit
fi
exec {binary} "$@"
"""


def record(url: str, title: str, day: int, paragraphs: list[str]) -> bytes:
    page = (
        f'<!doctype html><html lang="en"><title>{title}</title>'
        f'<meta property="article:published_time" content="2025-03-{day:02}T08:00:00Z">'
        f"<article><h1>{title}</h1>{''.join(f'<p>{text}</p>' for text in paragraphs)}</article>"
    )
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{page}".encode()
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n")


def write_warcs(folder: Path) -> list[Path]:
    """Three files, the last of them broken. Some stories recur, shortened or under the same URL."""
    chance = random.Random(1)

    def sentence(words: int) -> str:
        return " ".join(chance.choices(WORDS.split(), k=words)).capitalize()

    files = [b"", b"", b""]
    for story in range(STORIES):
        title = f"{sentence(6)} 港口"
        body = [f"{sentence(14)}, and the {sentence(12).lower()}." for _ in range(7)]
        url = f"https://wire.example/story-{story}"
        files[0] += record(url, title, 2, [*body, NOTICE])
        if story % 2 == 0:
            files[1] += record(f"https://post.example/story-{story}", title, 1 + story % 3, body[:6])
        if story % 5 == 0:
            files[2] += record(url, title, 2, [*body, NOTICE])
    files[2] += record("https://wire.example/cut", "Cut short", 2, body)[:-300]
    paths = [folder / f"crawl {number}'s.warc.gz" for number in range(len(files))]
    for path, content in zip(paths, files, strict=True):
        path.write_bytes(content)
    return paths


def parts(folder: Path) -> str:
    return "".join(part.read_text(encoding="utf-8") for part in sorted(folder.glob("part-*")))


def rows(lines: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines.splitlines()]


class JobTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.warcs = write_warcs(self.folder)
        self.one, self.many = self.folder / "one", self.folder / "it's $many"

    def analyze(self, *options: str) -> str:
        command: list[str | Path] = [BINARY, "analyze", *self.warcs, "--out", self.one, *options]
        self.assertEqual(subprocess.run(command, capture_output=True).returncode, 1)
        return (self.one / "articles.jsonl").read_text(encoding="utf-8")

    def submit(self, master: str, binary: Path, script: Path, *arguments: str | Path) -> str:
        variables = {
            "WEBMINE": str(binary),
            "PYSPARK_PYTHON": sys.executable,
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",
            # These JVMs end before the optimising compiler would pay.
            "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        }
        submit: list[str | Path] = [SPARK_HOME / "bin/spark-submit", "--master", master]
        ran = subprocess.run(
            [*submit, "--conf", "spark.ui.enabled=false", script, *arguments],
            env=os.environ | variables,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self.assertEqual(ran.returncode, 0, ran.stdout[-8000:])
        return ran.stdout

    def test_a_crash_and_a_killed_executor_change_nothing(self) -> None:
        saboteur = self.folder / "saboteur"
        saboteur.write_text(
            SABOTEUR.format(marks=shlex.quote(str(self.folder)), binary=shlex.quote(str(BINARY)))
        )
        saboteur.chmod(0o755)
        log = self.submit("local-cluster[2,1,1024]", saboteur, JOB, *self.warcs, "--out", self.many)
        self.assertTrue((self.folder / "crashed").exists() and (self.folder / "killed").exists())
        self.assertIn("ExecutorLostFailure", log)

        self.assertEqual(parts(self.many / "articles"), self.analyze())
        for name in ("topics.jsonl", "report.html"):
            self.assertEqual((self.many / name).read_bytes(), (self.one / name).read_bytes(), name)
        articles = rows(parts(self.many / "articles"))
        self.assertEqual((len(articles), len({row["group"] for row in articles})), (34, STORIES))
        self.assertEqual(articles[-1]["id"], "https://wire.example/story-15#2")
        [failure] = rows(parts(self.many / "failures"))
        self.assertIn(self.warcs[2].name, failure["error"])
        self.assertIn(failure["error"], log)

    def test_parquet_with_filters_and_a_configuration(self) -> None:
        (self.folder / "job.toml").write_text('[[topic]]\nname = "ferries"\nquery = "ferry"\n')
        options = ["--host", "post.example", "--language", "en", "--since", "2025-03-02"]
        options += ["--config", str(self.folder / "job.toml")]
        # The job's own JVM reads the result back, which saves starting another.
        script = self.folder / "run_and_read.py"
        script.write_text(
            f"import sys; sys.path.insert(0, {str(JOB.parent)!r}); import news_job\n"
            "assert news_job.main() == 0\n"
            "spark = news_job.SparkSession.builder.getOrCreate()\n"
            f"rows = spark.read.parquet({str(self.many / 'articles')!r})\n"
            "rows.write.json('read', ignoreNullFields=False)\n"
        )
        options_of_job = [*options, "--format", "parquet", "--partitions", "1"]
        self.submit("local[1]", BINARY, script, *self.warcs, "--out", self.many, *options_of_job)
        expected = [{"feed": None} | row for row in rows(self.analyze(*options))]
        self.assertTrue(0 < len(expected) < STORIES / 2 and expected[0]["on_topics"] == ["ferries"])
        self.assertCountEqual(rows(parts(self.folder / "read")), expected)

    def test_wrong_usage_is_refused_before_spark_starts(self) -> None:
        (self.folder / "mine/articles").mkdir(parents=True)
        warc = self.warcs[0].name
        for arguments, cause in [
            (["gone.warc", "--out", "out"], "gone.warc: no such file"),
            ([warc, "--out", "out", "--since", "soon"], "--since"),
            ([warc, "--out", "out", "--config", "gone.toml"], "gone.toml"),
            ([warc, "--out", "mine"], "not from an earlier run"),
        ]:
            ran = subprocess.run(
                [sys.executable, str(JOB), *arguments],
                env=os.environ | {"WEBMINE": str(BINARY)},
                cwd=self.folder,
                capture_output=True,
                encoding="utf-8",
            )
            self.assertEqual(ran.returncode, 2, ran.stderr)
            self.assertIn(cause, ran.stderr)
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
