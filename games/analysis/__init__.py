"""Odds, reviews, what-ifs, and the making and measuring of `expert`. No Django, and no rules of its own."""
