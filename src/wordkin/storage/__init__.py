"""Array files, the manifest and the commit. Nothing else writes inside an index."""
