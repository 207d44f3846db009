"""Small things that every layer needs. It uses no Django, and knows nothing of cards."""
