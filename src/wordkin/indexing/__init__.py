"""From passages to segments, and from a query to its positions."""
