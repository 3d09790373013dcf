"""Keywords of news articles."""

import logging
from collections.abc import Iterator

import jieba.analyse
from yake import KeywordExtractor

from harness import Comparison, Entry, Harness, Row, call, column

TOP = 10
# jieba knows nothing of titles, and scores best when one is given this many times.
TITLE_REPEATS = 8
CORPUS = "corpus/chinanews2020"

jieba.setLogLevel(logging.WARNING)
jieba.initialize()


def texts(rows: list[Row], title_repeats: int = 1) -> list[str]:
    return [(row["title"] + "\n") * title_repeats + row["text"] for row in rows]


def by_jieba(articles: list[str]) -> list[list[str]]:
    return [jieba.analyse.extract_tags(article, TOP) for article in articles]


def by_yake(rows: list[Row]) -> list[list[str]]:
    extractor = KeywordExtractor(lan="en", n=1, top=TOP)
    ranked = (extractor.extract_keywords(row["title"] + ".\n" + row["text"]) for row in rows)
    return [[word for word, _ in words] for words in ranked]


def cross_validated_on_sohu(harness: Harness) -> float:
    """The built-in weights were fitted to this set, so the figure is `eval_keywords`'s."""
    table = call(harness.programs / "eval_keywords", harness.data / "keywords")
    return float(table.split("default ranker")[1].split(",")[0])


def accuracy(harness: Harness) -> Iterator[Comparison]:
    gold = harness.rows("keywords/sohu.test")
    entries = [Entry("webmine, cross-validated", cross_validated_on_sohu(harness))]
    for note, repeats in [("", 1), (", title repeated", TITLE_REPEATS)]:
        articles = texts(gold, repeats)
        entries += [
            Entry(f"jieba{note}", harness.score("keywords", gold, by_jieba(articles))),
            Entry(
                f"jieba-rs{note}", harness.score("keywords", gold, harness.rust("peer_jieba", articles).found)
            ),
        ]
    yield Comparison("sohu", len(gold), "articles", entries, "F1 at 5")

    gold = harness.rows("keywords/kpcrowd.test")
    entries = [
        harness.entry(
            "webmine", "keywords", gold, column(harness.webmine_on(gold, "keywords"), "keywords", gold)
        ),
        harness.entry("YAKE, single words", "keywords", gold, harness.python(by_yake, gold)),
    ]
    yield Comparison("kpcrowd", len(gold), "articles", entries, "F1 at 5")


def compare(harness: Harness) -> Iterator[Comparison]:
    if not harness.speed_only:
        yield from accuracy(harness)
    rows = harness.rows(CORPUS)
    entries = [
        Entry("webmine", seconds=harness.webmine_on(rows, "keywords", "--top", TOP).seconds),
        Entry("jieba", seconds=harness.python(by_jieba, texts(rows)).seconds),
        Entry("jieba-rs", seconds=harness.rust("peer_jieba", texts(rows)).seconds),
    ]
    yield Comparison("chinanews2020", len(rows), "articles", entries)
