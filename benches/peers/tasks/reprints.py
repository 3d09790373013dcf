"""Groups of reprints among real articles."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from datasketch import MinHash, MinHashLSHEnsemble
from rensa import RMinHash, RMinHashLSH
from scipy.cluster.hierarchy import DisjointSet

from harness import Comparison, Harness, Row, as_labels, column

HASHES = 128
BANDS = 64
PARTITIONS = 8
SEED = 42


@dataclass
class Settings:
    """Each peer has those that score best on the whole set."""

    by_words: bool
    shingle: int
    jaccard: float
    containment: float


SETS = {
    "zh_real": Settings(by_words=False, shingle=8, jaccard=0.35, containment=0.8),
    "en_real": Settings(by_words=True, shingle=5, jaccard=0.4, containment=0.75),
}


def shingles(row: Row, settings: Settings) -> list[str]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", row["text"]).lower())
    size = settings.shingle
    if settings.by_words:
        return [" ".join(words[at : at + size]) for at in range(max(len(words) - size, 0) + 1)]
    letters = "".join(words)
    return [letters[at : at + size] for at in range(max(len(letters) - size, 0) + 1)]


def by_rensa(rows: list[Row], settings: Settings) -> list[int]:
    """Joins on estimated Jaccard similarity, and verifies nothing."""
    groups = DisjointSet(range(len(rows)))
    index = RMinHashLSH(settings.jaccard, HASHES, BANDS)
    sketches = [RMinHash(HASHES, SEED) for _ in rows]
    for at, sketch in enumerate(sketches):
        sketch.update(shingles(rows[at], settings))
        for earlier in index.query(sketch):
            if sketch.jaccard(sketches[earlier]) >= settings.jaccard:
                groups.merge(at, earlier)
        index.insert(at, sketch)
    return [groups[at] for at in range(len(rows))]


def by_datasketch(rows: list[Row], settings: Settings) -> list[int]:
    """Joins on containment: LSH Ensemble proposes, and the exact sets decide."""
    groups = DisjointSet(range(len(rows)))
    sets = [set(map(str.encode, shingles(row, settings))) for row in rows]
    sketches = MinHash.bulk(sets, num_perm=HASHES)
    index = MinHashLSHEnsemble(settings.containment, num_perm=HASHES, num_part=PARTITIONS)
    index.index([(at, sketches[at], len(own)) for at, own in enumerate(sets)])
    for at, own in enumerate(sets):
        for other in set(index.query(sketches[at], len(own))):
            if other != at and len(own & sets[other]) >= settings.containment * len(own):
                groups.merge(at, other)
    return [groups[at] for at in range(len(rows))]


def compare(harness: Harness) -> Iterator[Comparison]:
    for name, settings in SETS.items():
        gold = harness.rows(f"dedup/{name}")
        runs = {
            "webmine": column(harness.webmine_on(gold, "dedup"), "group", gold),
            "datasketch": harness.python(by_datasketch, gold, settings),
            "rensa": harness.python(by_rensa, gold, settings),
        }
        entries = [harness.entry(tool, "reprints", gold, as_labels(run)) for tool, run in runs.items()]
        yield Comparison(name, len(gold), "articles", entries, "F1 of held-out pairs")
