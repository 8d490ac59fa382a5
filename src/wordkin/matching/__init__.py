"""From a TERM and a scope to matches: words, phrases, wildcards, patterns and --where."""
