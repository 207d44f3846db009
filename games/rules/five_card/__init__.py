"""Five-card Kille (Femkortskille): knock for the pot, and take it with the fifth trick."""
