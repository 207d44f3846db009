"""Making tournaments and schedules."""
