"""Krypkille: beat the card or creep under it, and the highest card in the last trick goes out."""
