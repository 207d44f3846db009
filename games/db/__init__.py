"""Ways of using the database that belong to no one model."""
