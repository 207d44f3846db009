"""Tournaments of bots: who meets whom, the work of playing it, and what the results are worth."""
