import json
from dataclasses import dataclass

import pytest
from front_support import records, write_records

import wordkin
from wordkin.cli.main import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def objects(self):
        assert self.status == 0, self.err
        return [json.loads(line, parse_constant=pytest.fail) for line in self.out.splitlines()]

    def message(self, status):
        """The one line that a failure prints."""
        assert (self.status, self.out) == (status, "")
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def cli(capsys):
    """The command line, inside this process."""

    def run(*words):
        return Outcome(main([str(word) for word in words]), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    return write_records(tmp_path_factory.mktemp("texts") / "texts.jsonl", records())


@pytest.fixture(scope="session")
def built(texts, tmp_path_factory):
    """The path of an index that tests only read."""
    return wordkin.build(texts, tmp_path_factory.mktemp("built") / "texts.wordkin").path
