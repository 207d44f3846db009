"""Reading history: search, listings and statistics."""
