"""What `wordkin demo` shows."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import wordkin
from wordkin.cli.printing import show, warn
from wordkin.corpus.demo_corpus import CREDIT
from wordkin.corpus.front import DEMO_INDEX
from wordkin.options.declaration import flag_of

_PERIODS = {"where": "year>=1945", "against": "year=1800..1899"}
_SHOWN: tuple[tuple[str, tuple[str, ...], dict[str, Any]], ...] = (
    ("senses", ("interest",), {"top": 5, "examples": 1}),
    ("similar", ("increase",), {"top": 8}),
    ("changes", ("energy",), _PERIODS | {"top": 3}),
    ("affinity", ("liberty", "justice"), {}),
)
_NEXT = (
    ("compare", "freedom liberty", "why are they neighbors?"),
    ("frequencies", "energy --by year --bin 25", "how often, and when?"),
    ("keywords", "--where party=Whig", "what is special about some texts?"),
    ("concordance", "liberty --near justice", "the lines behind the bars"),
    ("serve", "", "all this in a browser"),
)


def _program() -> str:
    """A virtual environment need not be on the PATH."""
    script = Path(sys.executable).with_name("wordkin")
    if shutil.which("wordkin") or not script.exists():
        return "wordkin"
    return shlex.quote(str(script.relative_to(Path.cwd()) if script.is_relative_to(Path.cwd()) else script))


def tour(options: dict[str, Any]) -> None:
    if not Path(options.get("out", DEMO_INDEX)).exists():
        warn("Building the demo. The first build after installing also compiles code, for up to a minute.")
    corpus, index = wordkin.demo(**options), shlex.quote(options.get("out", DEMO_INDEX))
    program = _program()
    print(f"{CREDIT}.")
    show([corpus.report or corpus.info()])
    for command, terms, settings in _SHOWN:
        flags = [word for name, value in settings.items() for word in (flag_of(name), str(value))]
        print(f"\n$ {program} {command} {index} {shlex.join([*terms, *flags])}")
        show([getattr(corpus, command)(*terms, **settings)])
    steps = {f"{program} {command} {index} {rest}": purpose for command, rest, purpose in _NEXT}
    steps[f"{program} build TEXTS --out my.wordkin"] = "your own files"
    print("\nTry next:")
    for step, purpose in steps.items():
        print(f"  {step:<{max(map(len, steps))}}  # {purpose}")
