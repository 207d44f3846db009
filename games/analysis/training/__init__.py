"""Training `expert`, and a responder to any bot."""
