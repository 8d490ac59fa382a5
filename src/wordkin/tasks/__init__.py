"""What uses both similarity and affinity: choosing a synonym, filling blanks, and scoring on gold files."""
