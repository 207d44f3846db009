"""From events to derived rows and counts."""
