"""Playing tournaments: their stages, their batches of games, and remote play."""
