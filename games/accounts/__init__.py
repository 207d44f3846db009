"""Users: who they are, what they may do, and how often."""

# Stored sessions name the backend by this path.
from games.accounts.logins import RateLimitedBackend

__all__ = ["RateLimitedBackend"]
