"""The signals that rank neighbors, one to a module. `base` defines them, and `ranker.SIGNALS` lists them."""
