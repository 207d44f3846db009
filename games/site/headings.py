"""Headings that people can read, for the columns of a workbook. Programs get the columns' names."""

from collections.abc import Iterable, Mapping

from django.conf import settings
from django.utils import translation
from django.utils.text import capfirst
from rest_framework import serializers

from games.common.language import _, gettext_noop
from games.site.inputs import Input
from games.site.wording import option_name, word_for

# By the name of a reply's field. Nets are in stakes.
_OF_FIELDS = {
    "rank": gettext_noop("Ranking"),
    "ranked": gettext_noop("Has played"),
    "entrant": gettext_noop("Entrant"),
    "player": gettext_noop("Player’s slug"),
    "name": gettext_noop("Name"),
    "owner": gettext_noop("Owner"),
    "version": gettext_noop("Bot’s version"),
    "stage": gettext_noop("Stage"),
    "all_stages": gettext_noop("All stages"),
    "game": gettext_noop("Kind of game"),
    "variant": gettext_noop("Variant"),
    "rules": gettext_noop("Rules"),
    "table_size": gettext_noop("Seats at the table"),
    "position": gettext_noop("Position after the dealer"),
    "dealer": gettext_noop("Is the dealer"),
    "games": gettext_noop("Games"),
    "blocks": gettext_noop("Blocks"),
    "deals": gettext_noop("Deals"),
    "wins": gettext_noop("Wins"),
    "win_rate": gettext_noop("Win rate"),
    "net": gettext_noop("Net, in stakes"),
    "mean_net": gettext_noop("Mean net, in stakes"),
    "mean_place": gettext_noop("Mean place"),
    "mean_deals": gettext_noop("Mean number of deals"),
    "mean_pot": gettext_noop("Mean pot, in stakes"),
    "mean_reentries": gettext_noop("Mean number of re-entries"),
    "provisional": gettext_noop("Provisional"),
    "told_apart_from_next": gettext_noop("Clearly better than the next"),
    "faults": gettext_noop("Faults"),
    "rating": gettext_noop("Rating"),
    "pool": gettext_noop("Pool of players who have met"),
    "a_ahead": gettext_noop("First player ahead"),
    "b_ahead": gettext_noop("Second player ahead"),
    "net_difference": gettext_noop("Difference in net, in stakes"),
    "limited": gettext_noop("Earlier games left out"),
    "counted_from": gettext_noop("Counted from"),
    "rank_range.low": gettext_noop("Best possible rank"),
    "rank_range.high": gettext_noop("Worst possible rank"),
    "yardstick": gettext_noop("Yardstick"),
    "full_name": gettext_noop("Real name"),
    "reference": gettext_noop("Student number"),
    "username": gettext_noop("Username"),
    "link": gettext_noop("Link that sets the password"),
    "expires_at": gettext_noop("Works until"),
    "points": gettext_noop("Points"),
    "rounds": gettext_noop("Rounds"),
    "finalist": gettext_noop("In the final"),
    "final_place": gettext_noop("Place in the final"),
    "dropped": gettext_noop("Rounds dropped"),
    "by_round": gettext_noop("Points by round"),
    "exits": gettext_noop("Went out"),
    "lives_lost": gettext_noop("Lives lost"),
    "exits_of_unknown_cause": gettext_noop("Went out, cause not known"),
    "lives_lost_of_unknown_cause": gettext_noop("Lives lost, cause not known"),
    "endings": gettext_noop("How deals ended"),
    "nobody_out": gettext_noop("Nobody went out"),
    "reentry": gettext_noop("Re-entry"),
    "reentries": gettext_noop("Re-entries"),
    "paid": gettext_noop("Stakes paid"),
    "taken": gettext_noop("Stakes taken"),
    "card": gettext_noop("Card"),
    "swaps": gettext_noop("Swaps"),
    "out_after_standing": gettext_noop("Out after standing"),
    "out_after_swapping": gettext_noop("Out after swapping"),
    "met": gettext_noop("Met in a swap"),
    "count": gettext_noop("Times"),
    "of": gettext_noop("Out of"),
    "rate": gettext_noop("Rate"),
}
# The fields that have a part for each cause, ending or card.
_BY_KEY = frozenset(["exits", "lives_lost", "endings", "swaps"])
_OF_A_SHARE = frozenset(["count", "of", "rate"])
_ENDS = {
    # xgettext:no-python-format
    "low": gettext_noop("{figure} (low end of the 95% interval)"),
    # xgettext:no-python-format
    "high": gettext_noop("{figure} (high end of the 95% interval)"),
}
# For a row with only one interval, which is called `ci95`.
_BARE_ENDS = {
    # xgettext:no-python-format
    "low": gettext_noop("Low end of the 95% interval"),
    # xgettext:no-python-format
    "high": gettext_noop("High end of the 95% interval"),
}


class Headings(Input):
    """It names a language, since a page's link must carry the choice of its switch, which the API does not read."""

    headings = serializers.ChoiceField(
        [code for code, _name in settings.LANGUAGES],
        required=False,
        help_text="For xlsx: headings in words of this language. By default they are the columns' names.",
    )


def in_words(columns: Iterable[str], language: str | None, own: Mapping[str, str] | None = None) -> list[str]:
    """With no language, the names themselves. `own` has a table's words for the columns that mean more there."""
    if language is None:
        return list(columns)
    with translation.override(language):
        return [_(own[column]) if own and column in own else _heading(column) for column in columns]


def _heading(column: str) -> str:
    """Of a column such as `games`, `exits.pig` or `swaps.7.rate_ci95.low`."""
    if column in _OF_FIELDS:
        return _word(column)
    figure, is_an_end, end = column.partition("ci95.")
    if is_an_end:
        return _(_ENDS[end], figure=_heading(figure.removesuffix("_"))) if figure else _(_BARE_ENDS[end])
    whole, _dot, part = column.rpartition(".")
    if not whole:
        return _word(part)
    return _("{whole}: {part}", whole=_heading(whole), part=_part(whole.rpartition(".")[2], part))


def _part(field: str, part: str) -> str:
    if field == "rules" and part != "game":
        return option_name(part)
    return str(capfirst(word_for(part))) if field in _BY_KEY and part not in _OF_A_SHARE else _word(part)


def _word(field: str) -> str:
    """A round's number stands for itself."""
    return _(_OF_FIELDS[field]) if field in _OF_FIELDS else field
