"""The rows and tallies that serve search and statistics. All can be rebuilt from the log.

Indexes are most of the cost of storing a deal, so check a new one with `make bench`.
"""
