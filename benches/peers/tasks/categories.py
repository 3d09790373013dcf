"""Categories of headlines, learned from labelled ones."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import fasttext
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from harness import Comparison, Entry, Harness, Row, column

Predict = Callable[[list[str]], list[str]]

# The peers' settings were chosen on 4,000 training rows.
FASTTEXT = {"wordNgrams": 2, "epoch": 15, "lr": 0.5, "dim": 50, "bucket": 500_000, "loss": "ova"}
SVM_COST = 0.5
BAYES_SMOOTHING = 0.1
BAYES_WEIGHT = 0.15

LABEL_PREFIX = "__label__"
TOKEN = re.compile(r"[a-z]+|\d+|\S")


def spaced(title: str) -> str:
    """Makes each Han character one of fastText's words."""
    return " ".join(TOKEN.findall(title.lower()))


def train_fasttext(rows: list[Row], file: Path) -> Predict:
    file.write_text(
        "".join(f"{LABEL_PREFIX}{row['label']} {spaced(row['title'])}\n" for row in rows), "utf-8"
    )
    model = fasttext.train_supervised(str(file), thread=1, verbose=0, **FASTTEXT)

    def predict(titles: list[str]) -> list[str]:
        labels, _ = model.predict([spaced(title) for title in titles])
        return [best.removeprefix(LABEL_PREFIX) for (best,) in labels]

    return predict


def train_scikit_learn(rows: list[Row]) -> Predict:
    """A linear SVM and naive Bayes on characters and their pairs, with their scores added."""
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True)
    vectors = vectorizer.fit_transform([row["title"] for row in rows])
    labels = [row["label"] for row in rows]
    svm = LinearSVC(C=SVM_COST, random_state=0).fit(vectors, labels)
    bayes = MultinomialNB(alpha=BAYES_SMOOTHING).fit(vectors, labels)

    def predict(titles: list[str]) -> list[str]:
        unseen = vectorizer.transform(titles)
        scores = svm.decision_function(unseen) + BAYES_WEIGHT * bayes.predict_log_proba(unseen)
        return [str(label) for label in svm.classes_[scores.argmax(axis=1)]]

    return predict


def compare(harness: Harness) -> Iterator[Comparison]:
    train, gold = harness.rows("classify/thucnews.train"), harness.rows("classify/thucnews.test")
    model = harness.scratch / "categories.model"
    ours = harness.webmine("train", "classify", harness.write("train.jsonl", train), "--out", model)
    peers = {
        "fastText": harness.python(train_fasttext, train, harness.scratch / "train.txt"),
        "scikit-learn": harness.python(train_scikit_learn, train),
    }
    entries = [Entry("webmine", seconds=ours.seconds)]
    entries += [Entry(tool, seconds=trained.seconds) for tool, trained in peers.items()]
    yield Comparison("thucnews, training", len(train), "titles", entries)

    runs = {"webmine": column(harness.webmine_on(gold, "classify", "--model", model), "label", gold)}
    for tool, trained in peers.items():
        runs[tool] = harness.python(trained.found, [row["title"] for row in gold])
    entries = [harness.entry(tool, "accuracy", gold, run) for tool, run in runs.items()]
    yield Comparison("thucnews", len(gold), "titles", entries, "accuracy")
