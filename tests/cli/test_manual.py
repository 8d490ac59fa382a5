"""The flags, the Python keywords, the help and the manual say the same."""

import inspect
import re
import runpy
from pathlib import Path

import pytest

import wordkin
from wordkin.cli.commands import COMMANDS
from wordkin.options.writing import BuildOptions
from wordkin.reading.file_types import FORMATS
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.weights import WEIGHTS

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def parser_of(command):
    return COMMANDS[command].parser(command)


def flags_of(command):
    actions = parser_of(command)._actions
    return {each.option_strings[0]: each for each in actions if each.option_strings and each.dest != "help"}


def keyword_defaults(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_flag_is_in_the_manual(command):
    manual = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert f"wordkin {command} " in manual
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    documented = set(re.findall(r"--[a-z][a-z-]*", pages))
    assert [
        flag for flag, action in flags_of(command).items() if documented.isdisjoint(action.option_strings)
    ] == []
    assert all(action.help for action in flags_of(command).values())
    assert f"wordkin {command}" in parser_of(command).format_help()
    assert f"{command}(" in (DOCS / "python.md").read_text(encoding="utf-8")


def test_the_manual_has_no_flag_that_does_not_exist():
    real = {
        name
        for command in COMMANDS
        for action in parser_of(command)._actions
        for name in action.option_strings
    }
    manual = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert set(re.findall(r"--[a-z][a-z-]*", manual)) - real == {"--version"}


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "demo"])
def test_flags_and_keywords_match(command):
    flags = {action.dest for action in flags_of(command).values()} - {"format", "cite", "from", "out", "to"}
    function = getattr(wordkin.Corpus, command, None) or getattr(wordkin, command)
    assert flags == set(keyword_defaults(function))


def test_signatures_show_types_and_defaults():
    parameters = inspect.signature(wordkin.build).parameters
    assert (parameters["min_count"].default, parameters["min_count"].annotation) == (5, "int | None")
    assert parameters["contexts"].default is None  # it follows the corpus


def test_the_keywords_that_editors_read_are_the_declared_ones():
    script = runpy.run_path(str(ROOT / "scripts" / "write_keywords.py"))
    assert script["TARGET"].read_text(encoding="utf-8") == script["source"](), "Run: make keywords"


def test_each_choice_has_an_implementation_and_no_more():
    assert (tuple(FORMATS), tuple(WEIGHTS), tuple(MEASURES)) == tuple(
        BuildOptions.declared[name].choices for name in ("input_format", "weight", "measure")
    )


def test_the_python_examples_run(tmp_path, monkeypatch, texts):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / texts.name).write_bytes(texts.read_bytes())
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    assert isinstance(names["corpus"], wordkin.Corpus)
