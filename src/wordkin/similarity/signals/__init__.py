"""One module for each signal that ranks neighbors. Builds and queries share them, through `ranker`."""
