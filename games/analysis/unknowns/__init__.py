"""What each `?` of a record can have been. `deducing.py` is the way in."""
