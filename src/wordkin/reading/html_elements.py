"""Lists HTML's block, inline and invisible elements, and decodes its entities."""

import html.entities
import re


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


BLOCK_TAGS = _names(
    """address article aside blockquote body button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section
    summary table td textarea th tr ul"""
)
INLINE_TAGS = _names(
    """a abbr acronym area audio b base bdi bdo big br canvas cite code col colgroup del dfn em embed font
    head html i img input ins kbd label link map mark meta nobr object param picture q ruby s samp select
    small source span strike strong sub sup tbody tfoot thead time track tt u var video wbr"""
)
# Not <head> itself: where its end tag is missing, the body's text would be lost with it.
UNSEEN_TAGS = _names("title script style template noscript svg iframe rt rp")

_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{1,32});")


def unescape(text: str) -> str:
    """Decode whole entities. html.unescape alone would also take the "&para" out of "?a=1&param=2"."""

    def character(found: re.Match[str]) -> str:
        if found[1].startswith("#"):
            return html.unescape(found[0])
        return html.entities.html5.get(f"{found[1]};", found[0])

    return _ENTITY.sub(character, text) if "&" in text else text
