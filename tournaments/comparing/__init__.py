"""Comparing two bots, or two sets of rules, on the same cards. It uses no Django, and stores nothing."""
