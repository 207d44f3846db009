"""Who meets whom, and what the results are worth. It uses no Django."""
