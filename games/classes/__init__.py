"""Accounts that a club makes for the people on a class list, and the links that set their passwords."""
