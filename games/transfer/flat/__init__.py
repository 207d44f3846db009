"""History as flat tables with typed columns: results, hands and choices."""
