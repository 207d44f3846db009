"""Rows that serve search. All of them can be rebuilt from the log."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import GreaterThan

from games.players.models import Player
from games.tables.codes import CARD_CODES, CAUSE_BITS, PASSED_BITS
from games.tables.models import OfATable, Table


def bits_and_keys(keys: Collection[str], bits: Mapping[str, int]) -> tuple[int, str | None]:
    """For two columns: the sum of the bits, and the keys that have none, with a space on each side of each."""
    others = [key for key in keys if key not in bits]
    return sum(bits.get(key, 0) for key in keys), f" {' '.join(others)} " if others else None


def keys_in(number: int | None, others: str | None, bits: Mapping[str, int]) -> list[str]:
    return [key for key, bit in bits.items() if (number or 0) & bit] + (others or "").split()


def cards_passed(swap: Any) -> list[str]:
    """From the columns of a swap."""
    kille = ["inn"] * swap.passed_inn + ["cavalier"] * swap.passed_cavalier
    return kille + keys_in(swap.passed, swap.passed_keys, PASSED_BITS)


def has_key(field: str, key: str) -> Q:
    # The first term is what lets a database use the partial index.
    return Q((f"{field}__isnull", False), (f"{field}__contains", f" {key} "))


def is_card(field: str, key: str | None) -> Q:
    """For a card's pair of columns. With no key, any will do."""
    if key is None:
        return Q()
    return Q((field, CARD_CODES[key])) if key in CARD_CODES else Q((f"{field}_key", key))


def _key_field() -> "models.TextField[str | None, str | None]":
    """For what has no code. It can be null, and so is added without rewriting the table."""
    return models.TextField(null=True)


def has_bit(field: str, bit: int) -> Q:
    return Q(GreaterThan(F(field).bitand(bit), 0))


class TableRow(OfATable):
    table = models.ForeignKey(Table, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    history_key = models.BigIntegerField()
    seq = models.IntegerField(help_text="Its step in the replay.")

    class Meta:
        abstract = True


class PlayerRow(TableRow):
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    deal = models.SmallIntegerField()
    seat = models.SmallIntegerField()

    class Meta:
        abstract = True


class Deal(TableRow):
    """A deal that has ended. It holds no cards, since some stay hidden for longer."""

    pk = models.CompositePrimaryKey("table", "seq")
    end_seq = models.IntegerField()
    number = models.SmallIntegerField()
    dealer = models.SmallIntegerField()
    dealt_in = models.SmallIntegerField(help_text="A bit for each seat that was dealt cards.")
    went_out = models.SmallIntegerField(help_text="A bit for each seat that went out.")
    winner = models.SmallIntegerField(null=True, help_text="The seat, in a game whose deals have winners.")
    ending = models.CharField(max_length=20)

    class Meta:
        indexes = (models.Index(fields=["ending", "history_key"], name="deal_by_ending"),)


class Swap(PlayerRow):
    """A choice to swap, and what came of it. A card has its code or else its key, and neither if nobody saw it."""

    pk = models.CompositePrimaryKey("table", "seq")
    offered = models.SmallIntegerField(null=True)
    met = models.SmallIntegerField(null=True, help_text="The card that was got, or that stopped the swap.")
    holder = models.SmallIntegerField(null=True, help_text="The seat that held it; empty for the stock.")
    passed_inn = models.BooleanField()
    passed_cavalier = models.BooleanField()
    undone = models.BooleanField()
    outcome = models.CharField(
        max_length=10, help_text="`swapped`, `stock`, or the card that stopped it, or empty if that has no code."
    )
    passed = models.SmallIntegerField(null=True, help_text="In a relative, a bit for each card that it went past.")
    offered_key = _key_field()
    met_key = _key_field()
    passed_keys = _key_field()

    class Meta:
        # What is met is up to the shuffle, so every `met` and `outcome` is common in its own games and needs no index.
        indexes = (
            models.Index(fields=["player", "history_key"], name="swap_by_player"),
            models.Index(fields=["offered", "history_key"], name="swap_by_offered"),
            models.Index(
                fields=["offered_key", "history_key"],
                name="swap_by_offered_key",
                condition=Q(offered_key__isnull=False),
            ),
        )


class Elimination(PlayerRow):
    """A player's exit. It has no cause if none is known."""

    pk = models.CompositePrimaryKey("table", "seq")
    causes = models.SmallIntegerField(help_text="A bit for each cause.")
    card = models.SmallIntegerField(null=True, help_text="The code of the card that they went out with.")
    card_key = _key_field()
    cause_keys = _key_field()

    class Meta:
        indexes = (
            models.Index(fields=["player", "history_key"], name="exit_by_player"),
            models.Index(fields=["card", "history_key"], name="exit_by_card"),
            models.Index(
                fields=["card_key", "history_key"], name="exit_by_card_key", condition=Q(card_key__isnull=False)
            ),
            models.Index(fields=["history_key"], name="exit_by_cause_key", condition=Q(cause_keys__isnull=False)),
            *(
                models.Index(fields=["history_key"], name=f"exit_by_{cause}", condition=has_bit("causes", bit))
                for cause, bit in CAUSE_BITS.items()
            ),
        )
