"""Turns of phrase that the games' narrations share."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    """Join as in "Ada, Bo and Cia"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counters(amount: int) -> str:
    return "1 counter" if amount == 1 else f"{amount:,} counters"
