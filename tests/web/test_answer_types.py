"""The types against which the page's JavaScript is checked describe what the server really answers."""

import re
from importlib.resources import files

import httpx
import pytest

SOURCE = re.sub(r"/\*.*?\*/|//[^\n]*", "", (files("wordkin.web") / "static/answers.d.ts").read_text())
ALIASES = dict(re.findall(r"type (\w+) = ([^;]+);", SOURCE))
INTERFACES = {
    name: (bases, body)
    for name, bases, body in re.findall(r"interface (\w+)(?:<[^>]*>)?(?: extends ([^{]+))? {([^}]*)}", SOURCE)
}
PLAIN = {"string": str, "number": int | float, "boolean": bool, "null": type(None), "object": dict}
PAIR, PART = {"first": "mouse", "second": "rat"}, {"where": "year<1950"}


def members(name):
    """An interface's keys with their types, its bases' included."""
    name, _, settings = name.strip().removesuffix(">").partition("<")
    bases, body = INTERFACES[name]
    inherited = {key: kind for base in bases.split(",") if base for key, kind in members(base).items()}
    own = dict(re.findall(r"(\w+): ([^;]+?)\s*(?:;|$)", body))
    return inherited | {key: re.sub(r"\bSettings\b", settings or "object", kind) for key, kind in own.items()}


def faults(value, kind, path):
    """Where a JSON value departs from a type."""
    kind = ALIASES.get(kind, kind)
    if " | " in kind:
        return min((faults(value, each, path) for each in kind.split(" | ")), key=len)
    if kind.endswith("]") and isinstance(value, list):
        kinds = [kind[:-2]] * len(value) if kind.endswith("[]") else kind[1:-1].split(", ")
        return [fault for item, own in zip(value, kinds, strict=True) for fault in faults(item, own, path)]
    if kind.partition("<")[0] in INTERFACES and isinstance(value, dict):
        listed = members(kind).items()
        return [fault for key, own in listed for fault in faults(value.get(key, ...), own, f"{path}.{key}")]
    plain = dict if kind.startswith("Record<") else PLAIN.get(kind, ())
    return [] if isinstance(value, plain) or kind == f'"{value}"' else [f"{path} is {value!r}, not {kind}"]


@pytest.mark.parametrize(
    ("route", "parameters", "kind"),
    [
        ("corpus", {}, "Corpus"),
        ("word", {"term": "mouse", "examples": 1}, "Entry"),
        ("senses", {"term": "mouse"}, "Senses"),
        ("sense-lines", {"term": "mouse"}, "SenseLines"),
        ("compare", PAIR, "Comparison"),
        ("side-by-side", PAIR, "SideBySide"),
        ("affinity", PAIR, "Affinity"),
        ("concordance", {"term": "mouse", "near": "rat", "window": 5}, "Concordance"),
        ("passage", {"position": 5}, "Passage"),
        ("frequencies", {}, "Frequencies"),
        ("frequencies", {"term": "mouse", "by": "year"}, "Groups"),
        ("frequencies", {"term": "mouse", "dispersion": True}, "Dispersion"),
        ("phrases", {}, "Phrases"),
        ("keywords", PART | {"measure": "llr"}, "Keywords"),
        ("changes", PART, "Changes"),
        ("changes", PART | {"term": "mouse"}, "TermChange"),
        ("queue", {"terms": "mouse"}, "Queue"),
        ("review", {}, "History"),
    ],
)
def test_an_answer_has_the_declared_type(changed, route, parameters, kind):
    answer = httpx.get(f"{changed}api/{route}", params=parameters, trust_env=False, timeout=60).json()
    assert faults(answer, kind, route) == []
    assert faults({}, kind, route)
