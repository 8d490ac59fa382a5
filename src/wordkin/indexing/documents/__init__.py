"""The table of documents, and their identity across updates."""
