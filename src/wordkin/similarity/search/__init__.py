"""The search engines. They know sparse vectors and measures, and nothing of words."""
