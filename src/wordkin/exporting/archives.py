"""Zip archives whose bytes depend only on their members."""

import zipfile
from collections.abc import Mapping
from typing import BinaryIO


def write_archive(file: BinaryIO, members: Mapping[str, bytes]) -> None:
    """Write a zip archive whose members carry a fixed date."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
