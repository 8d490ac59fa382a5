"""Turns the sources into passages of text or tokens, with ids and metadata.

`planning` cuts the sources into parts, and `parts` reads one: `files` opens and decodes each file, a module
in `formats` parses it, `boilerplate` cleans the text, and `fields` adds the metadata from outside.
"""
