"""Where `columns_of` used to be."""

from wordkin.reading.formats.annotated.vertical_columns import columns_of

__all__ = ["columns_of"]
