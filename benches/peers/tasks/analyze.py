"""Every stage of `analyze`, and its report, against jieba's keywords alone."""

from collections.abc import Iterator

from harness import Comparison, Entry, Harness
from tasks.keywords import CORPUS, by_jieba, texts


def compare(harness: Harness) -> Iterator[Comparison]:
    rows = harness.rows(CORPUS)
    entries = [
        Entry(
            "webmine", seconds=harness.webmine_on(rows, "analyze", "--out", harness.scratch / "out").seconds
        ),
        Entry("jieba's keywords", seconds=harness.python(by_jieba, texts(rows)).seconds),
    ]
    yield Comparison("chinanews2020", len(rows), "articles", entries)
