"""The text of an article, from a page's bytes."""

from collections.abc import Iterator

import trafilatura
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import detect_encoding
from resiliparse.parse.html import HTMLTree

from harness import Comparison, Entry, Harness, column, less_start_up, read

# The built-in model was fitted to these, so only `eval_extract --folds 5` may score it there.
FITTED = {"scrapinghub"}


def by_resiliparse(pages: list[bytes]) -> list[str]:
    trees = (HTMLTree.parse_from_bytes(page, detect_encoding(page)) for page in pages)
    return [
        extract_plain_text(tree, main_content=True, alt_texts=False, list_bullets=False) for tree in trees
    ]


def by_trafilatura(pages: list[str]) -> list[str]:
    found = (trafilatura.bare_extraction(page, with_metadata=True, include_comments=False) for page in pages)
    return [(document.text or "") if document else "" for document in found]


def compare(harness: Harness) -> Iterator[Comparison]:
    for name in ["zh-news", "scrapinghub"]:
        folder = harness.folder(f"extract/{name}")
        gold = read(folder / "gold.jsonl")
        paths = [folder / "pages" / f"{row['id']}.html" for row in gold]
        pages = [path.read_bytes() for path in paths]
        decoded = [page.decode("utf-8-sig", "replace") for page in pages]

        whole = harness.webmine("extract", folder / "pages")
        ours = column(less_start_up(whole, harness.webmine("extract", paths[0])), "text", gold)
        entries = [
            Entry("webmine, fitted to this set", seconds=ours.seconds)
            if name in FITTED
            else harness.entry("webmine", "text", gold, ours),
            harness.entry("dom_smoothie", "text", gold, harness.rust("peer_dom_smoothie", decoded)),
            harness.entry("resiliparse", "text", gold, harness.python(by_resiliparse, pages)),
            harness.entry("trafilatura", "text", gold, harness.python(by_trafilatura, decoded)),
        ]
        yield Comparison(name, len(gold), "pages", entries, "text F1")
