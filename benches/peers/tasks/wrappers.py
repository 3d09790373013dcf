"""A site's fields, learned from three of its pages. The time is that of learning and scraping."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autoscraper import AutoScraper

from harness import Comparison, Harness, Row, Timed, column, joined, read

Fields = dict[str, str | None]

# webmine's ranking of rules was worked out on the folder's other sites.
HELD_OUT = ["book-amazon", "camera-beachaudio", "movie-imdb", "restaurant-fodors", "university-matchcollege"]
# Only a base for relative links: given a page's HTML, autoscraper requests nothing.
BASE = "https://site.example/"


def first_values(fields: dict[str, list[str]]) -> Fields:
    return {name: values[0] for name, values in fields.items() if values}


def by_autoscraper(examples: list[Row], unseen: list[Row], html: dict[str, str]) -> list[Fields]:
    """Of the rules that it learns for a field, keeps those that are right on the most examples."""
    scraper = AutoScraper()
    for row in examples:
        wanted = {name: [value] for name, value in first_values(row["fields"]).items()}
        scraper.build(BASE, html=html[row["id"]], wanted_dict=wanted, update=True)
    field_of = {rule["stack_id"]: rule["alias"] for rule in scraper.stack_list}
    right: Counter[str] = Counter()
    for row in examples:
        for rule, values in scraper.get_result_exact(BASE, html=html[row["id"]], grouped=True).items():
            if values and " ".join(values[0].split()) in row["fields"][field_of[rule]]:
                right[rule] += 1
    most: Counter[str] = Counter()
    for rule, field in field_of.items():
        most[field] = max(most[field], right[rule])
    scraper.keep_rules([rule for rule, field in field_of.items() if right[rule] == most[field]])
    found = (scraper.get_result_exact(BASE, html=html[row["id"]], group_by_alias=True) for row in unseen)
    return [first_values(fields) for fields in found]


def by_webmine(harness: Harness, site: Path, examples: list[Row], unseen: list[Row]) -> Timed[list[Fields]]:
    shown = harness.write(
        "shown.jsonl", ({"id": row["id"], "fields": first_values(row["fields"])} for row in examples)
    )
    wrapper = harness.scratch / f"{site.name}.toml"
    example_pages, unseen_pages = (
        [site / f"{row['id']}.html" for row in rows] for rows in (examples, unseen)
    )
    learning = harness.webmine("train", "wrapper", *example_pages, "--examples", shown, "--out", wrapper)
    scraping = column(harness.webmine("scrape", "--model", wrapper, *unseen_pages), "fields", unseen)
    return Timed(scraping.found, learning.seconds + scraping.seconds)


def compare(harness: Harness) -> Iterator[Comparison]:
    folder = harness.folder("cluster/swde")
    rows = read(folder / "fields.gold.jsonl")
    gold: list[Row] = []
    by_site: list[dict[str, Timed[list[Fields]]]] = []
    for site in HELD_OUT:
        examples = [row for row in rows if row["site"] == site and row["split"] == "train"]
        unseen = [row for row in rows if row["site"] == site and row["split"] == "test"]
        gold += unseen
        html = {page.stem: page.read_text("utf-8-sig", "replace") for page in (folder / site).glob("*.html")}
        runs = {
            "webmine": by_webmine(harness, folder / site, examples, unseen),
            "autoscraper": harness.python(by_autoscraper, examples, unseen, html),
        }
        by_site.append(runs)
    entries = [harness.entry(tool, "fields", gold, run) for tool, run in joined(by_site).items()]
    yield Comparison(
        f"{len(HELD_OUT)} held-out sites of SWDE", len(gold), "pages", entries, "mean F1 of fields"
    )
