"""Bots: a strategy a class. A bot gets a seat's view and its own generator, and nothing else."""
