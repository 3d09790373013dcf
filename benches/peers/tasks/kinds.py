"""A site's pages sorted into kinds, whose number is not given."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import lxml.html
from html_similarity.style_similarity import get_classes, jaccard_similarity
from scipy.cluster.hierarchy import fcluster, linkage

from harness import Comparison, Harness, Row, Timed, as_labels, column, joined, read

# webmine's settings were chosen on the folder's other sites.
HELD_OUT = ["compressors", "hexo-b", "hugo-b", "javadoc"]
STYLE_DISTANCE = 0.2
LINK_PATH_DISTANCE = 0.18


def by_style(pages: list[bytes]) -> list[int]:
    """html-similarity's measure of shared class names, with each page parsed once, and average linkage."""
    classes = [get_classes(page.decode("latin-1")) for page in pages]
    distances = [1 - jaccard_similarity(*pair) for pair in combinations(classes, 2)]
    return list(fcluster(linkage(distances, method="average"), STYLE_DISTANCE, criterion="distance"))


def link_paths(page: bytes) -> frozenset[tuple[str, ...]]:
    links = lxml.html.document_fromstring(page).iterfind(".//a[@href]")
    return frozenset(tuple(element.tag for element in link.iterancestors()) for link in links)


def by_link_paths(pages: list[bytes]) -> list[int]:
    """Each set of paths to links, the commonest first, joins the first kind that is near it."""
    schemas = [link_paths(page) for page in pages]
    kinds: list[frozenset[tuple[str, ...]]] = []
    kind_of = {}
    for schema, _ in Counter(schemas).most_common():
        near = [kind for kind in kinds if len(kind ^ schema) < LINK_PATH_DISTANCE * len(kind | schema)]
        if not near:
            kinds.append(schema)
        kind_of[schema] = kinds.index(near[0] if near else schema)
    return [kind_of[schema] for schema in schemas]


def compare(harness: Harness) -> Iterator[Comparison]:
    folder = harness.folder("cluster/sites")
    gold: list[Row] = []
    by_site: list[dict[str, Timed[list[Any]]]] = []
    for site in HELD_OUT:
        rows = read(folder / f"{site}.gold.jsonl")
        gold += [row | {"site": site} for row in rows]
        pages = [(folder / site / f"{row['id']}.html").read_bytes() for row in rows]
        runs = {
            "webmine": column(harness.webmine("cluster", folder / site), "cluster", rows),
            "html-similarity": harness.python(by_style, pages),
            "link paths on lxml": harness.python(by_link_paths, pages),
        }
        by_site.append(runs)
    entries = [harness.entry(tool, "kinds", gold, as_labels(run)) for tool, run in joined(by_site).items()]
    yield Comparison(f"{len(HELD_OUT)} held-out sites", len(gold), "pages", entries, "mean F")
