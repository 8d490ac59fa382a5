"""A small corpus with markup, quotes and formulas in its text and metadata, and a server over it."""

import random
from contextlib import contextmanager

import httpx

import wordkin
from wordkin import Document
from wordkin.web.server import running

MARKUP = '<img src=x onerror="window.ran=1">'
FORMULA = "=cmd|'x'!A1"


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
    return wordkin.build(documents, folder, min_count=2, threads=1)


@contextmanager
def serving(corpus, review):
    with (
        running(corpus, 0, "127.0.0.1", review, None) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=30) as client,
    ):
        yield client
