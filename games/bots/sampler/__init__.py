"""The bot `sampler`: the hands that it supposes, how it plays them out, and how it chooses."""
