"""The options that size the window around a term."""

from typing import NamedTuple

from wordkin.errors import UsageError
from wordkin.options.declaration import Option
from wordkin.options.shared import Scoped

DEFAULT_WINDOW = 5
MAX_WINDOW = 1000


class Window(NamedTuple):
    left: int
    right: int


def size_option(help: str, least: int) -> Option[int | None]:
    return Option(None, help, int, limits=(least, MAX_WINDOW), cited=False, web_most=20)


class Windowed(Scoped):
    window = size_option(f"words on each side (default: {DEFAULT_WINDOW})", 1)
    left = size_option("words to the left, where that differs from --window", 0)
    right = size_option("words to the right, where that differs from --window", 0)

    @property
    def window_flags(self) -> list[str]:
        return self.changed_flags("window", "left", "right")

    @property
    def sides(self) -> Window:
        both = self.window or DEFAULT_WINDOW
        return Window(both if self.left is None else self.left, both if self.right is None else self.right)

    def check(self) -> None:
        if not any(self.sides):
            raise UsageError("--left and --right cannot both be 0: the window would hold no word.")
