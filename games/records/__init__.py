"""Records, the portable form of a game, in and out. Like the rules, this needs no database."""
