"""What a table is set up from: players, variants, and the rows for those that are built in."""
