"""Turns of phrase that the games' narrations share."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    """Join as in "Ada, Bo and Cia"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counters(amount: int) -> str:
    return "1 counter" if amount == 1 else f"{amount:,} counters"
