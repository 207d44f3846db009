"""Scoresheets: one-card Kille with a row for each player in each deal, as CSV or xlsx."""

from games.records.scoresheets.columns import blank_scoresheet

__all__ = ["blank_scoresheet"]
