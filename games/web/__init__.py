"""Pages for people. Each view authorises, parses, calls and renders, and does no more."""
