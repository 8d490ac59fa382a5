"""A LibreOffice extension that holds the MyThes files, and names the languages that they serve."""

import io
import re
from collections.abc import Sequence
from typing import BinaryIO

from wordkin.errors import WordkinError
from wordkin.exporting.archives import write_archive
from wordkin.exporting.formats import Format, mythes
from wordkin.exporting.meanings import Meanings, choose_meanings

_WRITTEN_AS = {"no": "nb|nn"}  # LibreOffice knows Norwegian only as Bokmål and Nynorsk
_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
  <manifest:file-entry manifest:full-path="dictionaries.xcu"
                       manifest:media-type="application/vnd.sun.star.configuration-data"/>
</manifest:manifest>
"""
_DESCRIPTION = """<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="wordkin.thesaurus.{language}"/>
  <version value="1"/>
  <display-name><name lang="en">wordkin thesaurus ({language})</name></display-name>
</description>
"""
_DICTIONARIES = """<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
                    xmlns:xs="http://www.w3.org/2001/XMLSchema"
                    oor:name="Linguistic" oor:package="org.openoffice.Office">
  <node oor:name="ServiceManager">
    <node oor:name="Dictionaries">
      <node oor:name="ThesDic_wordkin_{language}" oor:op="fuse">
        <prop oor:name="Locations" oor:type="oor:string-list">
          <value>%origin%/thesaurus.dat %origin%/thesaurus.idx</value>
        </prop>
        <prop oor:name="Format" oor:type="xs:string"><value>DICT_THES</value></prop>
        <prop oor:name="Locales" oor:type="oor:string-list"><value>{locales}</value></prop>
      </node>
    </node>
  </node>
</oor:component-data>
"""


def _in_each_country(language: str) -> list[str]:
    """Return a language's locales. One with several scripts, as sr-Latn-RS, also goes by sr-RS."""
    from babel.localedata import locale_identifiers

    shape = re.compile(f"({_WRITTEN_AS.get(language, language)})(_[A-Z][a-z]{{3}})?_([A-Z]{{2}})")
    found = list(filter(None, map(shape.fullmatch, locale_identifiers())))
    return sorted({tag for each in found for tag in (each[0].replace("_", "-"), f"{each[1]}-{each[3]}")})


def _locales(tags: Sequence[str]) -> list[str]:
    """Return LibreOffice's locales for some tags. A bare language stands for all its countries."""
    locales = []
    for tag in tags:
        if not (found := [tag] if "-" in tag else _in_each_country(tag)):
            raise WordkinError(
                f"No country is known for the language {tag!r}. Give one, as in --locale en-GB."
            )
        locales += found
    return list(dict.fromkeys(locales))


def write(content: Meanings, file: BinaryIO) -> None:
    """Write the extension. It is named for its language, so installing the next export replaces it."""
    request = content.request
    locales = _locales(request.options.language_tags or [request.thesaurus.index.options.language or "en"])
    data, index = io.BytesIO(), io.BytesIO()
    mythes.write(content, data, index)
    names = {"language": locales[0].partition("-")[0], "locales": " ".join(locales)}
    members = {
        "META-INF/manifest.xml": _MANIFEST.encode(),
        "description.xml": _DESCRIPTION.format_map(names).encode(),
        "dictionaries.xcu": _DICTIONARIES.format_map(names).encode(),
    }
    write_archive(file, members | {"thesaurus.dat": data.getvalue(), "thesaurus.idx": index.getvalue()})


FORMAT = Format((".oxt",), write, choose=choose_meanings, refusal=mythes.refusal, has_language=True)
