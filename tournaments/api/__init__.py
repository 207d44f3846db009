"""The HTTP API of tournaments, schedules and ratings."""
