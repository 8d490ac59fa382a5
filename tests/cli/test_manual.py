"""The flags, the Python keywords, the help and the manual say the same."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import wordkin
from wordkin import options
from wordkin.cli.commands import COMMANDS
from wordkin.cli.main import parser_of
from wordkin.corpus.options import KEYWORDS

DOCS = Path(__file__).parents[2] / "docs"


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
    assert set(flags_of(command)) - documented == set()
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
    if command in KEYWORDS:
        assert flags == set(KEYWORDS[command])
    else:
        assert flags == set(keyword_defaults(getattr(wordkin.Corpus, command, None) or wordkin.serve))


DECLARED = {
    command.__name__.removesuffix("Options").lower(): command
    for module in pkgutil.iter_modules(options.__path__)
    for command in vars(importlib.import_module(f"wordkin.options.{module.name}")).values()
    if isinstance(command, type) and command.__name__.endswith("Options") and command.declared
}


@pytest.mark.parametrize("command", sorted(DECLARED.keys() & COMMANDS.keys()))
def test_a_method_takes_the_declared_options_with_their_defaults(command):
    defaults = {name: option.default for name, option in DECLARED[command].declared.items()}
    method = keyword_defaults(getattr(wordkin.Corpus, command))
    assert {name: defaults[name] if value is None else value for name, value in method.items()} == defaults


def test_the_python_examples_run(tmp_path, monkeypatch, texts):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / texts.name).write_bytes(texts.read_bytes())
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    assert isinstance(names["corpus"], wordkin.Corpus)
