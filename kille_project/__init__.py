"""Wiring: settings, addresses, the Celery app and the `kille` command."""
