"""Rebuilds crates/opinion/data/bilingual.bin, whose layout is in crates/opinion/src/bilingual.rs.

    pip install -r crates/rebuild/bilingual/requirements.txt
    python3 crates/rebuild/bilingual/rebuild_bilingual.py CACHE_FOLDER

It downloads the transformer and encodes each word once, which takes about six CPU minutes.
The folder keeps the vectors.
"""

import math
import struct
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from encode import Matrix, chinese_words, english_words, jieba_rows, vectors

# English stems and their weights, whose squares sum to 1 at most.
Translation = dict[str, float]

CRATES = Path(__file__).resolve().parents[2]
STEM = 6
DIMENSIONS = 128
TRANSLATIONS = 5
# Neighbours are sought among this many principal components, half whitened.
SEARCH_DIMENSIONS = 256
NEIGHBOURS = 24
LEAST_COSINE = 0.45
# A neighbour with a cosine lower by 0.1 weighs e^-0.8 as much.
SHARPNESS = 8
# The cosine that the rarest word gives up to the commonest.
RARITY_COST = 0.08
# A translation has its full weight from this cosine up.
SURE_COSINE = 0.85
PART_WEIGHT = 0.7
MAX_IDF = 12.0


def term_hash(term: str) -> int:
    return xxh3_64_intdigest(term.encode()) & 0xFFFF_FFFF


def stem(word: str) -> str:
    """As a profile cuts it."""
    return word.lower().removesuffix("s")[:STEM]


def idf(table: bytes, word: str) -> float:
    """Looks a word up in webmine-text's table."""
    digest, slots = xxh3_64_intdigest(word.encode()), len(table) // 4
    at = (digest >> 32) * slots >> 32
    while table[4 * at + 3] and table[4 * at : 4 * at + 3] != digest.to_bytes(8, "little")[:3]:
        at = (at + 1) % slots
    return table[4 * at + 3] / 20 or MAX_IDF


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


def unit(rows: Matrix) -> Matrix:
    lengths: Matrix = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / lengths


def scaled(translation: Translation, length: float) -> Translation:
    """The heaviest stems, at a Euclidean length."""
    best = sorted(translation.items(), key=lambda entry: (-entry[1], entry[0]))[:TRANSLATIONS]
    norm = math.hypot(*(weight for _, weight in best))
    return {word: weight * length / norm for word, weight in best}


def nearest(cosines: Matrix, english: list[str], rarities: list[float]) -> Translation:
    scores: Translation = {}
    for at in np.argpartition(-cosines, NEIGHBOURS)[:NEIGHBOURS]:
        if cosines[at] > LEAST_COSINE:
            score = math.exp(SHARPNESS * (cosines[at] - RARITY_COST * rarities[at] / MAX_IDF))
            scores[stem(english[at])] = max(score, scores.get(stem(english[at]), 0))
    return scaled(scores, min(1, float(cosines.max()) + 1 - SURE_COSINE))


def compounds(known: dict[str, Translation]) -> dict[str, Translation]:
    """Rarer words of both of jieba's lists, other than names, by their known parts: 消防车 by 消防."""
    attested = {row[0] for row in jieba_rows("analyse/idf.txt")}
    found = {}
    for word, _, tag in jieba_rows("dict.txt"):
        if word in attested and word not in known and not tag.startswith(("nr", "ns", "i", "m")):
            head = next((word[:end] for end in (4, 3, 2) if word[:end] in known), "")
            tail = next((word[-size:] for size in (4, 3, 2) if word[-size:] in known), "")
            if merged := known.get(head, {}) | known.get(tail, {}):
                found[word] = scaled(merged, PART_WEIGHT)
    return found


def glossary() -> dict[str, Translation]:
    entries = [
        entry.split() for line in lines(Path(__file__).with_name("glossary.txt")) for entry in line.split(";")
    ]
    return {
        word: scaled({stem(other): 1 for other in entry if other.isascii()}, 1)
        for entry in entries
        for word in entry
        if not word.isascii()
    }


def local_places() -> set[str]:
    """Provinces, cities and counties: the transformer confuses them, and the gazetteer knows them."""
    rows = [line.split("\t") for line in lines(CRATES / "names/data/places.tsv")]
    return {name for row in rows if row[0] in ("province", "city", "county") for name in row[4:]}


def stem_vectors(english: list[str], rows: Matrix, rarities: list[float]) -> dict[str, Matrix]:
    """For each stem, the mean of its words by frequency, less that of running text."""
    frequencies = np.exp(-np.array(rarities, np.float32) / 2)
    sums: dict[str, Matrix] = defaultdict(lambda: np.zeros(DIMENSIONS, np.float32))
    for word, row, frequency in zip(english, rows, frequencies, strict=True):
        sums[stem(word)] += frequency * row
    usual = frequencies**2 @ rows / (frequencies**2).sum()
    return {word: unit(unit(total) - usual) for word, total in sums.items()}


def pack(stems: dict[str, Matrix], translations: dict[str, Translation]) -> bytes:
    every = set(stems).union(*translations.values())
    order = sorted(every, key=lambda word: (term_hash(word), word))
    numbers = {word: number for number, word in enumerate(order)}
    scale = 127 / max(float(np.abs(row).max()) for row in stems.values())
    out = bytearray(struct.pack("<I", len(order)))
    for word in order:
        out += struct.pack("<I", term_hash(word))
    for word in order:
        out += np.round(stems.get(word, np.zeros(DIMENSIONS)) * scale).astype(np.int8).tobytes()
    by_hash = {term_hash(word): translations[word] for word in sorted(translations) if translations[word]}
    for key, translation in sorted(by_hash.items()):
        row = b"".join(
            struct.pack("<HB", numbers[word], round(255 * weight)) for word, weight in translation.items()
        )
        out += struct.pack("<I", key) + row.ljust(3 * TRANSLATIONS, b"\0")
    return bytes(out)


def main(cache: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    chinese, english = chinese_words(), english_words()
    zh, en = vectors(chinese, cache / "chinese.npz"), vectors(english, cache / "english.npz")
    zh, en = zh - zh.mean(0), en - en.mean(0)
    variances, axes = np.linalg.eigh(zh.T @ zh / len(zh) + en.T @ en / len(en))
    variances, axes = variances[::-1], axes[:, ::-1]

    stop_words = {word for line in lines(CRATES / "text/data/stop_words.txt") for word in line.split()}
    kept = [at for at, word in enumerate(english) if word.lower() not in stop_words]
    english, en = [english[at] for at in kept], en[kept]
    table = (CRATES / "text/data/idf.bin").read_bytes()
    rarities = [idf(table, word.lower()) for word in english]

    search = axes[:, :SEARCH_DIMENSIONS] / variances[:SEARCH_DIMENSIONS] ** 0.25
    targets = unit(en @ search).T
    translations = {}
    for start in range(0, len(chinese), 1000):
        cosines = unit(zh[start : start + 1000] @ search) @ targets
        for word, row in zip(chinese[start : start + 1000], cosines, strict=True):
            translations[word] = nearest(row, english, rarities)
    places = local_places()
    translations = {word: found for word, found in translations.items() if word not in places} | glossary()
    translations |= compounds(translations)
    translations = {word: found for word, found in translations.items() if word not in places}

    whitened = unit(en @ (axes[:, :DIMENSIONS] / np.sqrt(variances[:DIMENSIONS])))
    packed = pack(stem_vectors(english, whitened, rarities), translations)
    (CRATES / "opinion/data/bilingual.bin").write_bytes(packed)
    print(f"{len(translations)} Chinese words, {len(packed)} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
