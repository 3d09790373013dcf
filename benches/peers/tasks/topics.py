"""Articles on one event, grouped."""

from collections.abc import Iterator

import rjieba
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

from harness import Comparison, Harness, Row, as_labels, column

# The peer has the least cosine that scores best on each whole set. webmine has one setting for all.
LEAST_COSINES = {"zh-events": 0.2, "en-events": 0.2, "ecbplus": 0.14}


def words(row: Row) -> list[str]:
    tokens = rjieba.cut(f"{row['title']}\n{row['text']}".lower())
    return [
        token for token in tokens if token.isalnum() and len(token) > 1 and token not in ENGLISH_STOP_WORDS
    ]


def by_average_linkage(rows: list[Row], least_cosine: float) -> list[int]:
    vectors = TfidfVectorizer(analyzer=words, sublinear_tf=True).fit_transform(rows)
    linkage = AgglomerativeClustering(
        n_clusters=None, metric="precomputed", linkage="average", distance_threshold=1 - least_cosine
    )
    return list(linkage.fit_predict(cosine_distances(vectors)))


def compare(harness: Harness) -> Iterator[Comparison]:
    rjieba.cut("先加载词典")
    for name, least_cosine in LEAST_COSINES.items():
        gold = harness.rows(f"topics/{name}.test")
        runs = {
            "webmine": column(harness.webmine_on(gold, "topics"), "event", gold),
            "scikit-learn": harness.python(by_average_linkage, gold, least_cosine),
        }
        entries = [harness.entry(tool, "events", gold, as_labels(run)) for tool, run in runs.items()]
        yield Comparison(name, len(gold), "articles", entries, "B-cubed F1 of the held-out half")
