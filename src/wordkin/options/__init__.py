"""Every option of every command, declared once.

Python keywords, flags, web parameters, checks and provenance all follow from these declarations.
"""
