"""Kille itself: its rules, bots and records, and the history of every table."""
