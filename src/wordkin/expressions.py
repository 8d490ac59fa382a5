"""Compiles the regular expressions that users write, and first refuses those that would fill the memory.

The `regex` package has the Unicode classes, lookarounds and backreferences that corpus tools offer, and it
can time out a match. But its compiler writes out each required repetition, without a limit.
"""

import re
from typing import Any

MAX_SIZE = 40_000  # characters, with the required repetitions written out
# Under (?x), spaces and comments may stand between the digits of a count.
_REPETITION = re.compile(r"(?=(\+|\{(?:[0-9\s]|#.*+)*+))")
_COMMENT = re.compile("#.*")
_RECURSION = re.compile(r"\(\s*\?\s*(?:[-+]?\s*[0-9]|R|&|P\s*[>&])")
_BRACED_CODE = re.compile(r"\\x\{([0-9A-Fa-f]{1,6})\}|\\.", re.DOTALL)


def written_out_size(expression: str) -> int:
    """Return an upper bound on the expression's length once its required repetitions are written out.

    Repeated groups are taken to lie inside one another, so that no way of hiding a bracket can fool it.
    """
    size, done, first_set = 0, 0, expression.find("[")
    for repetition in _REPETITION.finditer(expression):
        place = repetition.start()
        digits = re.sub("[^0-9]", "", _COMMENT.sub("", repetition[1])).lstrip("0")
        count = 1 if repetition[1] == "+" else int(digits[:12] or 0)
        size, done, last = size + place - done, place, expression[place - 1 : place]
        if last == ")" or last.isspace():
            size *= count + 1
        else:
            size += count * (place - first_set if last == "]" else 1)
        if size > MAX_SIZE:
            break
    return size + len(expression) - done


def compile_expression(expression: str, flags: int = 0) -> Any:
    r"""Compile in the syntax of `regex`, with Perl's `\x{e9}`. Raises ValueError, with the reason."""
    import regex

    expression = _BRACED_CODE.sub(lambda code: rf"\U{code[1]:0>8}" if code[1] else code[0], expression)
    if written_out_size(expression) > MAX_SIZE:
        raise ValueError(f"with its repetitions written out, it is longer than the limit of {MAX_SIZE:,}")
    if _RECURSION.search(expression):
        raise ValueError("a group cannot call a group")
    regex.purge()  # or a server would keep the last 500, however large
    try:
        return regex.compile(expression, flags)
    except (regex.error, RecursionError, OverflowError, KeyError) as error:
        raise ValueError(getattr(error, "msg", "it is nested too deeply")) from None
