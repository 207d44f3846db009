"""The pages that show tournaments, the home page among them."""
