"""Finds the command, runs it, and turns errors into exit statuses."""

import gc
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import wordkin
from wordkin.cli.commands import COMMANDS
from wordkin.cli.printing import show, warn
from wordkin.errors import UsageError, WordkinError
from wordkin.version import __version__

DATA_PROBLEM, WRONG_CALL = 1, 2
INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
_WRITERS = ("build", "index", "add", "thesaurus")
_NEGATIVE_RANGE = re.compile(r"-\d+\.\.")


def overview() -> str:
    lines = [
        "usage: wordkin COMMAND ...",
        "",
        "Which words are used alike, and which attract each other, in any corpus.",
        "",
        *(f"  {name:<13}{command.summary}" for name, command in COMMANDS.items()),
        "",
        "Start with:  wordkin build TEXTS --out my.wordkin",
        "Then:        wordkin similar my.wordkin WORD",
        "Options:     wordkin COMMAND --help",
    ]
    return "\n".join(lines)


def _with_ranges_attached(words: Sequence[str]) -> list[str]:
    """argparse would take the value in `--distance -5..-1` for a flag."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == ["--distance"] and _NEGATIVE_RANGE.match(word):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _dispatch(words: Sequence[str]) -> int:
    if not words:
        print(overview(), file=sys.stderr)
        return WRONG_CALL
    if words[0] == "help" and words[1:]:
        words = [words[1], "--help"]
    name = words[0]
    if name in ("-h", "--help", "help", "--version"):
        print(f"wordkin {__version__}" if name == "--version" else overview())
    elif name in COMMANDS:
        options = vars(COMMANDS[name].parser(name).parse(_with_ranges_attached(words[1:])))
        output = options.pop("format", "table")
        cite = wordkin.open(options["index"]).cite if options.pop("cite", False) else None
        show(COMMANDS[name].run(name, options), output, cite)
    else:
        raise UsageError(f"There is no command {name!r}. The commands are: {', '.join(COMMANDS)}.")
    sys.stdout.flush()
    return 0


def main(words: Sequence[str]) -> int:
    try:
        return _dispatch(words)
    except WordkinError as error:
        warn(f"wordkin: {error}")
        return WRONG_CALL if isinstance(error, UsageError) else DATA_PROBLEM
    except KeyboardInterrupt:
        resume = " Run the same command again to resume." if words[0] in _WRITERS else ""
        warn(f"wordkin: Interrupted.{resume}")
        return INTERRUPTED
    except MemoryError:
        warn("wordkin: Out of memory. Free some, or give a building command a lower --memory.")
        return DATA_PROBLEM
    except OSError as error:
        # What is left in the buffer would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        warn(f"wordkin: {error.filename or 'Input or output failed'}: {error.strerror or error}.")
        return DATA_PROBLEM


def run() -> NoReturn:
    gc.set_threshold(50_000, 20, 100)  # importing numba makes many objects and no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the products are small, and its idle threads spin
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    warnings.showwarning = lambda message, *_, **__: warn(f"Warning: {message}")
    status = main(sys.argv[1:])
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a further Ctrl-C, while threads end, prints nothing
    gc.freeze()  # nor need they be collected on the way out
    sys.exit(status)
