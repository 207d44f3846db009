"""Following the service: the feed of changes, and webhooks."""
