"""A club's seasons: rounds of its members' bots, and evenings of its people."""
