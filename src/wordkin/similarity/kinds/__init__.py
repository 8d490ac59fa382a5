"""What kind of neighbor a term is: a form, a variant, an abbreviation, a contrast, or just similar."""
