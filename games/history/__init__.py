"""Writing history: the log, and the rows and tallies that are derived from it."""
