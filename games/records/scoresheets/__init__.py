"""Scoresheets: games as rows of a CSV file or a workbook."""
