"""A LibreOffice extension that holds the MyThes files, and names the languages that they serve."""

import io
import re
from collections.abc import Sequence
from typing import BinaryIO

from wordkin.errors import UsageError, WordkinError
from wordkin.exporting.archives import write_archive
from wordkin.exporting.formats import Format, mythes
from wordkin.exporting.pairs import SynonymTable

_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")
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
    from babel.localedata import locale_identifiers

    names = (name for name in locale_identifiers() if re.fullmatch(f"{language}_[A-Z]{{2}}", name))
    return sorted(name.replace("_", "-") for name in names)


def _locales(tags: Sequence[str]) -> list[str]:
    """Return LibreOffice's locales for some tags. A bare language stands for all its countries."""
    locales = []
    for tag in (tag.replace("_", "-") for tag in tags):
        if not _TAG.fullmatch(tag):
            raise UsageError(f"--locale is a language tag such as en-GB or de, not {tag!r}.")
        language, *rest = tag.lower().split("-")
        spelled = "-".join([language, *(part.upper() if len(part) == 2 else part.title() for part in rest)])
        if not (found := [spelled] if rest else _in_each_country(language)):
            raise WordkinError(
                f"No country is known for the language {tag!r}. Give one, as in --locale en-GB."
            )
        locales += found
    return list(dict.fromkeys(locales))


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    """Write the extension. It is named for its language, so installing the next export replaces it."""
    request = pairs.request
    locales = _locales(request.options.locale or [request.thesaurus.index.options.language or "en"])
    data, index = io.BytesIO(), io.BytesIO()
    mythes.write(pairs, data, index)
    names = {"language": locales[0].partition("-")[0], "locales": " ".join(locales)}
    members = {
        "META-INF/manifest.xml": _MANIFEST.encode(),
        "description.xml": _DESCRIPTION.format_map(names).encode(),
        "dictionaries.xcu": _DICTIONARIES.format_map(names).encode(),
    }
    write_archive(file, members | {"thesaurus.dat": data.getvalue(), "thesaurus.idx": index.getvalue()})


FORMAT = Format((".oxt",), write, refusal=mythes.refusal)
