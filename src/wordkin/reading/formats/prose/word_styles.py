"""What a Word document's styles do to its words: hide them, or raise them above the line."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from zipfile import ZipFile

from wordkin.reading.formats.office import PartReader, local_attributes

_MOST_BASES = 50  # styles may be based on each other in a ring


def is_on(attributes: Mapping[str, str]) -> bool:
    """Read a property such as <w:vanish/>, which holds unless its value says otherwise."""
    return local_attributes(attributes).get("val") not in ("0", "false", "off")


class _Definitions(PartReader[tuple[str, str, str]]):
    """Yields a style, one of its settings, and the value."""

    _style = ""

    def opened(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "style":
            self._style = local_attributes(attributes).get("styleId", "")
        elif name == "vanish" and self.path[-3:-1] == ["style", "rPr"]:
            self.found.append((self._style, name, "on" if is_on(attributes) else "off"))
        elif name == "basedOn" or (name == "vertAlign" and self.path[-3:-1] == ["style", "rPr"]):
            self.found.append((self._style, name, local_attributes(attributes).get("val", "")))


class Styles:
    """The names of the styles that hide text, and of those that raise it."""

    def __init__(self, package: ZipFile, part: str | None) -> None:
        self._settings: dict[str, dict[str, str]] = defaultdict(dict)
        for style, setting, value in _Definitions().read(package, part) if part else ():
            self._settings[style][setting] = value
        self.hiding = set(self._having("vanish", "on"))
        self.raising = set(self._having("vertAlign", "superscript"))

    def _having(self, setting: str, value: str) -> Iterator[str]:
        for style, settings in self._settings.items():
            for _ in range(_MOST_BASES):
                if setting in settings or "basedOn" not in settings:
                    break
                settings = self._settings.get(settings["basedOn"], {})
            if settings.get(setting) == value:
                yield style
