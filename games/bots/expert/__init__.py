"""The bot `expert`: what it looks at, the policy that it ships with, and how it chooses."""
