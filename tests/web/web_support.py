"""A small corpus with markup, quotes and formulas in its text and metadata, and a server over it."""

import csv
import random
import re
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

import wordkin
from wordkin import Document
from wordkin.web.server import running

MARKUP = '<img src=x onerror="window.ran=1">'
FORMULA = "=cmd|'x'!A1"
ANIMALS = ["rat", "cat", "cheese", "trap", "tail", "fur", "nest", "barn", "grain", "owl", "hole", "paw"]
COMPUTERS = ["click", "screen", "cable", "menu", "icon", "cursor", "laptop", "file", "pad", "disk", "port"]
EXAMPLE_VIEWS = [
    "/",
    "/word?term=hot",
    "/word?term=very *",
    "/entry?term=strange",
    "/frequency?term=hot&term=cold",
    "/compare?first=hot&second=cold",
    "/lines?term=strange",
    "/passage?position=5",
    "/corpus?by=id",
    "/list?length=3",
    "/keywords?where=year<1906",
    "/changes?where=year<1906",
    "/changes?where=year<1906&term=hot",
    "/queue",
    "/review",
]


def build_corpus(folder):
    generator, documents = random.Random(3), []
    for number in range(12):
        sentences = []
        for _ in range(30):
            heat, thing = generator.choice(["hot", "warm", "cold"]), generator.choice(["tea", "soup", "wind"])
            size, beast = generator.choice(["big", "large"]), generator.choice(["dog", "horse"])
            sentences += [f"She found very {heat} {thing} outside.", f"One {size} {beast} ran past them."]
        sentences += ["They blew hot and cold."] * (number % 3)
        documents.append(Document(" ".join(sentences), f"d{number}", {"year": 1900 + number}))
    odd = f"=1+1 strange {MARKUP} strange </script><b>bold</b> 'quoted' strange"
    documents.append(Document(odd, FORMULA, {"year": 1950, MARKUP: MARKUP}))
    documents.append(Document("הילד אכל תפוח אדום בבוקר. הילד אכל אגס אדום בבוקר. " * 4, "hebrew"))
    history = "The civil war ended. " * 3 + "It was civil. Was it? The united states was untied. " * 5
    documents.append(Document(history + "Slavery ended. " * 4, "history", {"year": 1965}))
    return wordkin.build(documents, folder, min_count=2, strip_html=False, threads=1)


def with_a_change(folder):
    """Every document has both topics. "mouse" is among the animals up to 1950, and the computers after."""
    generator, documents = random.Random(5), []
    for year in [*range(1900, 1915), *range(2000, 2015)]:
        paragraphs = []
        for topic in (ANIMALS, COMPUTERS):
            own = (topic is ANIMALS) == (year < 1950)
            words = generator.choices([*topic, *["mouse"] * own], k=400)
            sentences = (" ".join(words[start : start + 10]) for start in range(0, 400, 10))
            paragraphs.append(" ".join(f"{sentence.capitalize()}." for sentence in sentences))
        documents.append(Document("\n\n".join(paragraphs), str(year), {"year": year}))
    return wordkin.build(documents, folder, threads=1)


@contextmanager
def serving(corpus, review):
    with (
        running(corpus, 0, "127.0.0.1", review, None) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=30) as client,
    ):
        yield client


def decided(review):
    """The rows of a review file, each as "term neighbor decision"."""
    return [row.replace("\t", " ") for row in review.read_text().splitlines()[1:]] if review.exists() else []


def downloaded(page, link):
    """The name and the rows of the CSV that a link gives."""
    with page.expect_download() as download:
        link.click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return download.value.suggested_filename, list(csv.DictReader(file))


def follow_count(page, link):
    """Open the lines behind a count, which must be as many."""
    count = link.inner_text()
    link.click()
    expect(page.get_by_role("heading", name=re.compile(f" of {count} lines?$"))).to_be_visible()
