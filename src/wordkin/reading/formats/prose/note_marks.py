"""Keeps a note's number, which formatting has raised, apart from the word before it."""

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(text: str) -> str:
    """Write digits as superscripts. The word rules then tell `harvest¹` from `km²`."""
    return text.translate(_SUPERSCRIPTS)
