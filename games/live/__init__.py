"""Live tables, where people and remote bots play move by move."""
