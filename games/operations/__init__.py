"""Looking after the database: backups and upgrades."""
