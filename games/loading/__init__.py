"""Reading a bot from files: a script, a folder or zip of them, or a network."""
