"""The manual on the site. `docs` and `examples` here are links to the top level's, so that a wheel has them too."""
