"""What the games of tricks have in common: hands, and cards played to a trick."""
