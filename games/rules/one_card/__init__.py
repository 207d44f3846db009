"""One-card Kille (Enkortskille): one card each, swap or stand, and the lowest goes out."""
