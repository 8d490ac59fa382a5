"""The stages that write a thesaurus. They load numba, so queries never import them."""
