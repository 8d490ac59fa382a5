"""nDCG@10 under each export for search, over that with no synonyms: in `evaluate`, and in real Lucene.

Each folder has documents.jsonl.gz (id, text), queries.tsv and qrels.txt. Needs a JDK and liblucene8-java.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np

import wordkin
from wordkin.evaluation.judgments import read_judgments, read_queries
from wordkin.evaluation.retrieval import ndcg

PROGRAM = Path(__file__).parents[1] / "tests" / "exporting" / "RankWithSynonyms.java"
JARS = ("lucene-core-8*", "lucene-analyzers-common-8*")
ENGINES = ("words", "phrases", "stems", "stems+phrases", "stemmed-rules")
EXPORTS = {
    "default": {},
    "top 5 at confidence 0.5": {"top": 5, "min_confidence": 0.5},
    "top 1": {"top": 1},
}


def _lucene_rankings(scratch: Path, files: list[Path]) -> dict[tuple[str, str, int], list[int]]:
    """Return the first documents for each engine, file of rules and query."""
    jars = ":".join(str(jar) for name in JARS for jar in Path("/usr/share/java").glob(name))
    command = ["java", "-cp", jars, PROGRAM, scratch / "documents", scratch / "queries", ",".join(ENGINES)]
    rankings = defaultdict(list)
    for line in subprocess.check_output([*command, *files], text=True).splitlines():
        engine, rules, query, document, _ = line.split("\t")
        rankings[engine, rules, int(query)].append(int(document))
    return rankings


def measure(folder: Path, scratch: Path, half: int | None, model: str | None) -> None:
    with gzip.open(folder / "documents.jsonl.gz") as file:
        documents = list(map(json.loads, file))
    grades = read_judgments(folder / "qrels.txt")
    queries = [
        (query, text)
        for query, text in read_queries(folder / "queries.tsv").items()
        if query in grades and half in (None, zlib.crc32(text.encode()) % 2)
    ]
    (scratch / "documents").write_text("\n".join(" ".join(each["text"].split()) for each in documents))
    (scratch / "queries").write_text("\n".join(text for _, text in queries))
    (scratch / "none").touch()
    corpus = wordkin.build([folder / "documents.jsonl.gz"], scratch / "index", model=model)
    for name, options in EXPORTS.items():
        corpus.export("solr", scratch / name, **options)
    rankings = _lucene_rankings(scratch, [scratch / name for name in ("none", *EXPORTS)])

    def in_lucene(engine: str, rules: str) -> float:
        found = ([documents[n]["id"] for n in rankings[engine, rules, at]] for at in range(len(queries)))
        return np.mean([ndcg(ids, grades[query]) for ids, (query, _) in zip(found, queries, strict=True)])

    print(
        f"\n{folder.name}, {len(queries)} queries\n{'':24}",
        *(f"{n:>13}" for n in ("pairs", "evaluate", *ENGINES)),
    )
    for name, options in EXPORTS.items():
        own = corpus.evaluate(queries=queries, qrels=folder / "qrels.txt", **options)
        ratios = [in_lucene(engine, name) / in_lucene(engine, "none") for engine in ENGINES]
        print(f"{name:24} {own.pairs:13,}", *(f"{r:13.3f}" for r in (own.ndcg / own.baseline_ndcg, *ratios)))
    print(f"With no synonyms: {own.baseline_ndcg:.3f}; in Lucene {in_lucene('words', 'none'):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--half", type=int, choices=(0, 1), help="only queries whose CRC-32 is even, or odd")
    parser.add_argument("--model", help="as for wordkin build")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        with tempfile.TemporaryDirectory() as scratch:
            measure(folder, Path(scratch), arguments.half, arguments.model)


if __name__ == "__main__":
    main()
