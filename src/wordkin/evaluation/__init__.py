"""Language tasks that use both similarity and affinity, and their scores on gold files."""
