"""The manual's reference pages that are made from the code. `make reference` writes them, and they are committed."""
