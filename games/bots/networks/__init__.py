"""Neural networks as bots. A network is only numbers, so it needs no sandbox."""
