"""Small thesauri for the export tests."""

import random

import wordkin
from wordkin import Document

AWKWARD = [
    "x,y", "x=>y", "back\\slash", "end\\", "#hash", "c++", "pipe|d", "=sum(1)", "-minus", "@home", '"quoted"',
    "été", "日本語", "שלום", "zoë", "ends=", "<b>bold", "'=marked", "w" * 190,
]  # fmt: skip
PLAIN = {"weight": "ttest", "min_count": 1, "rerank": False, "threads": 1}
ERASED = ["the", "it's", "a-list", "→", "..."]


def interchangeable(folder, words):
    """A corpus in which every one of the words is a neighbor of every other."""
    text = "\n\n".join(f"left{n} {word} right{n}" for word in words for n in range(3))
    return wordkin.build([Document(text)], folder, tokens=r"\S+", window=1, **PLAIN)


def zipfian(folder, seed):
    generator, words = random.Random(seed), [f"w{number}" for number in range(40)]
    weights = [1 / rank for rank in range(1, 41)]
    documents = [Document(" ".join(generator.choices(words, weights, k=400))) for _ in range(8)]
    return wordkin.build(documents, folder, min_count=2, neighbors=12, threads=1)


def parsed(folder):
    """One word is both a noun and an adjective."""
    rows = []
    for noun in ("light", "lamp", "light", "lamp", "torch"):
        rows += [
            f"1\t{noun}\t{noun}\tNOUN\t_\t_\t2\tnsubj\t_\t_",
            "2\tshines\tshine\tVERB\t_\t_\t0\troot\t_\t_",
            "",
        ]
    for adjective in ("light", "slim", "light", "slim", "light"):
        rows += [
            f"1\t{adjective}\t{adjective}\tADJ\t_\t_\t2\tamod\t_\t_",
            "2\tbag\tbag\tNOUN\t_\t_\t0\troot\t_\t_",
            "",
        ]
    source = folder.with_suffix(".conllu")
    source.write_text("\n".join(rows) + "\n")
    return wordkin.build([source], folder, **PLAIN)
