"""Comparisons that the workers play for a user."""
