"""Lets a fast, block-at-a-time reader hand an unusual block back to the plain reader.

The plain reader takes a line or a record at a time. It defines the format and words every error.
"""

import numpy as np


class IrregularError(Exception):
    """The block needs the plain reader."""


def require(condition: object) -> None:
    if not (condition.all() if isinstance(condition, np.ndarray) else condition):
        raise IrregularError
