"""Patterns in CQL, the query language of Sketch Engine and CWB."""
