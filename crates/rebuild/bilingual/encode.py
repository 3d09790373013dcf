"""Chooses the words of the bilingual table and encodes each with the transformer, in plain NumPy."""

import json
import re
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Matrix = NDArray[np.float32]

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The model spells most English words in pieces, so whole ones come from these vocabularies.
CASED, UNCASED = "google-bert/bert-base-cased", "google-bert/bert-base-uncased"
COMMON_CHINESE = 64_000
NEWER_NAMES = 5_000
BATCH_TOKENS = 512
LAYERS, HEADS = 12, 12
HAN_WORD = re.compile("[\u4e00-\u9fff]{2,6}")


def model_pieces() -> list[str]:
    """The model's own vocabulary, commonest first."""
    tokenizer = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_text("utf-8"))
    return [piece for piece, _ in tokenizer["model"]["vocab"]]


def jieba_rows(name: str) -> list[list[str]]:
    """The lines of one of jieba's word lists that are about a word of two to six ideographs."""
    rows = (line.split() for line in (files("jieba") / name).read_text("utf-8").splitlines())
    return [row for row in rows if HAN_WORD.fullmatch(row[0])]


def chinese_words() -> list[str]:
    """The commonest words of jieba's dictionary and IDF table, and those that the model knows whole."""
    dictionary = sorted(jieba_rows("dict.txt"), key=lambda row: -int(row[1]))
    by_idf = sorted(jieba_rows("analyse/idf.txt"), key=lambda row: float(row[1]))
    words = {row[0] for row in dictionary[:COMMON_CHINESE] + by_idf[:COMMON_CHINESE]}
    pieces = (piece.lstrip("▁") for piece in model_pieces())
    simplified = {char for word in words for char in word}
    words |= {piece for piece in pieces if HAN_WORD.fullmatch(piece) and set(piece) <= simplified}
    return sorted(words)


def english_words() -> list[str]:
    """One spelling of each word: in lower case, unless it is known only with a capital."""

    def vocabulary(model: str) -> list[str]:
        return Path(hf_hub_download(model, "vocab.txt")).read_text("utf-8").split()

    cased = vocabulary(CASED)
    names = [piece[1:] for piece in model_pieces() if re.fullmatch("▁[A-Z][a-z]{3,}", piece)]
    spellings: dict[str, str] = {}
    for word in [*filter(str.islower, cased), *cased, *names[:NEWER_NAMES], *vocabulary(UNCASED)]:
        if re.fullmatch("[A-Za-z]{3,}", word):
            spellings.setdefault(word.lower(), word)
    return sorted(spellings.values())


class Encoder:
    """BERT's forward pass, with the mean of the last layer as the result."""

    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.no_padding()

    def encode(self, words: list[str]) -> Matrix:
        """A row for each word. Words of one length are encoded together, so nothing is padded."""
        tokens = [self.tokenizer.encode(word).ids for word in words]
        by_length = defaultdict(list)
        for at, ids in enumerate(tokens):
            by_length[len(ids)].append(at)
        vectors = np.zeros((len(words), len(self.weights["embeddings.LayerNorm.bias"])), np.float32)
        for length, rows in by_length.items():
            step = BATCH_TOKENS // length
            for start in range(0, len(rows), step):
                batch = rows[start : start + step]
                vectors[batch] = self.forward(np.array([tokens[at] for at in batch]))
        return vectors

    def forward(self, ids: NDArray[np.int64]) -> Matrix:
        count, length = ids.shape
        x = self.weights["embeddings.word_embeddings.weight"][ids]
        x += self.weights["embeddings.position_embeddings.weight"][:length]
        x += self.weights["embeddings.token_type_embeddings.weight"][0]
        x = self.normalize(x.reshape(count * length, -1), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self.dense(x, f"{layer}.attention.self.{part}")
                .reshape(count, length, HEADS, -1)
                .swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
            scores = np.exp(scores - scores.max(-1, keepdims=True))
            mixed = (scores / scores.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(x.shape)
            x = self.normalize(
                x + self.dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
            )
            hidden = gelu(self.dense(x, f"{layer}.intermediate.dense"))
            x = self.normalize(x + self.dense(hidden, f"{layer}.output.dense"), f"{layer}.output")
        means: Matrix = x.reshape(count, length, -1).mean(1)
        return means

    def dense(self, x: Matrix, name: str) -> Matrix:
        y: Matrix = x @ self.weights[f"{name}.weight"].T
        y += self.weights[f"{name}.bias"]
        return y

    def normalize(self, x: Matrix, name: str) -> Matrix:
        x -= x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + 1e-12)
        x *= self.weights[f"{name}.LayerNorm.weight"]
        x += self.weights[f"{name}.LayerNorm.bias"]
        return x


def gelu(x: Matrix) -> Matrix:
    """The tanh approximation of Hendrycks and Gimpel, in place where it can be."""
    y = x * x
    y *= 0.0356774
    y += 0.7978846
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y *= 0.5
    return y


def vectors(words: list[str], cache: Path) -> Matrix:
    """The words' vectors. Only those that the cache lacks are encoded, and then added to it."""
    known: dict[str, Matrix] = {}
    if cache.exists():
        with np.load(cache) as saved:
            known = dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))
    if lacking := [word for word in words if word not in known]:
        known.update(zip(lacking, Encoder().encode(lacking), strict=True))
        np.savez(cache, words=np.array(list(known)), vectors=np.stack(list(known.values())))
    return np.stack([known[word] for word in words])
