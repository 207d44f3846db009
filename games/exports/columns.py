"""The columns of the three datasets."""

from collections.abc import Mapping
from datetime import date

from games.common.language import gettext_noop

Columns = Mapping[str, type]
# Programs may go by position, so a new column comes last.
RESULTS: Columns = {
    "table": int, "id": str, "played_at": str, "status": str, "game": str, "variant": str, "stake": int,
    "tournament": int, "seat": int, "player": str, "name": str, "won": bool, "net": int, "place": int,
    "block": int, "origin": str, "day": date, "table_size": int, "bot_version": int, "title": str,
    "source": str, "source_url": str, "notes": str, "earliest_day": date, "latest_day": date,
}  # fmt: skip
_OF_A_PLAYER_IN_A_DEAL: Columns = {
    "table": int, "tournament": int, "block": int, "game": str, "variant": str,
    "deal": int, "players": int, "seat": int, "player": str, "position": int,
}  # fmt: skip
HANDS: Columns = {
    **_OF_A_PLAYER_IN_A_DEAL,
    "ending": str, "dealt": str, "held": str, "won": bool, "went_out": bool, "causes": str,
    "lives_lost": int, "lives": int,
}  # fmt: skip
CHOICES: Columns = {
    **_OF_A_PLAYER_IN_A_DEAL,
    "seq": int, "move": str, "card": str, "forced": str, "price": int,
    "met": str, "passed_inn": bool, "passed_cavalier": bool, "holder": int, "outcome": str, "undone": bool,
    "went_out": bool, "passed": str, "lives_lost": int,
}  # fmt: skip
DATASETS = {"results": RESULTS, "hands": HANDS, "choices": CHOICES}
# For a workbook that people read. The other columns mean what the API's fields of the same names do.
HEADINGS = {
    "table": gettext_noop("Table’s id"),
    "title": gettext_noop("Title"),
    "id": gettext_noop("Record’s id"),
    "played_at": gettext_noop("Date as written"),
    "day": gettext_noop("Date"),
    "earliest_day": gettext_noop("Earliest possible day"),
    "latest_day": gettext_noop("Latest possible day"),
    "source": gettext_noop("Source"),
    "source_url": gettext_noop("Link to the source"),
    "notes": gettext_noop("Notes"),
    "status": gettext_noop("Status"),
    "origin": gettext_noop("Origin"),
    "stake": gettext_noop("Stake"),
    "tournament": gettext_noop("Tournament’s id"),
    "block": gettext_noop("Block"),
    "seat": gettext_noop("Seat, from 0"),
    "bot_version": gettext_noop("Bot’s version"),
    "won": gettext_noop("Is the winner"),
    "net": gettext_noop("Net, in counters"),
    "place": gettext_noop("Place in the result"),
    "deal": gettext_noop("Deal’s number"),
    "players": gettext_noop("Players dealt in"),
    "ending": gettext_noop("How the deal ended"),
    "dealt": gettext_noop("Cards dealt"),
    "held": gettext_noop("Cards at the end"),
    "went_out": gettext_noop("Went out"),
    "causes": gettext_noop("Causes"),
    "lives": gettext_noop("Lives left"),
    "seq": gettext_noop("Event’s number"),
    "move": gettext_noop("Move made"),
    "forced": gettext_noop("Why the move was forced"),
    "price": gettext_noop("Price of re-entry"),
    "met": gettext_noop("Card met"),
    "holder": gettext_noop("Seat that held it"),
    "passed": gettext_noop("Cards passed"),
    "passed_inn": gettext_noop("Passed an Inn"),
    "passed_cavalier": gettext_noop("Passed a Cavalier"),
    "outcome": gettext_noop("Outcome"),
    "undone": gettext_noop("Was undone"),
}
# For the manual.
MEANINGS = {
    "table": "The game's id. With `deal` and `seat` it joins the three tables.",
    "id": "The record's id.",
    "played_at": "Its date or time, which may be approximate.",
    "status": "As in `tables/`. Only a `finished` game has results.",
    "game": "Such as `one_card`.",
    "variant": "Such as `classic`.",
    "stake": "In counters.",
    "tournament": "The tournament's id.",
    "seat": "From 0.",
    "player": "A slug. It is null for a seat that was empty when the table was cancelled.",
    "name": "What the player is called at that table.",
    "won": "Whether they won the game; in `hands`, the deal, where deals have winners.",
    "net": "It is null if only the places are known.",
    "place": "1 is the winner's.",
    "block": "Games of one tournament and block shared their shuffles, so count them as one observation.",
    "origin": "`live`, `tournament` or `import`.",
    "day": "The day that the game is listed under.",
    "table_size": "The number of seats.",
    "bot_version": "The version that played.",
    "title": "As in the record.",
    "source": "As in the record.",
    "source_url": "As in the record.",
    "notes": "As in the record.",
    "earliest_day": "The first day on which it can have been played.",
    "latest_day": "The last such day. To count games by day, keep the rows where the two are equal.",
    "deal": "The deal's number, from 1.",
    "players": "How many were dealt in.",
    "position": "1 is on the dealer's left. It is null for somebody who was only asked to buy back in.",
    "ending": "How the deal ended.",
    "dealt": "The card that was dealt, or in a game of tricks the hand, with spaces between.",
    "held": "The card at the end, or the hand after any further cards.",
    "went_out": "Whether the player went out in this deal.",
    "causes": "Why they went out, with spaces between.",
    "lives_lost": "In a game with lives, how many they lost in this deal. It is 0 if those were given back.",
    "lives": "How many lives they had left after the deal.",
    "seq": "The number of the choice's event.",
    "move": "Such as `stand`, `swap`, `reenter` or `play`. An unknown move has no row.",
    "card": "The card that was held when standing or swapping, or that was played.",
    "forced": "`timeout` or `fault`, if the move was made for the player.",
    "price": "What a re-entry cost.",
    "met": "For a swap, the card that was got, or that stopped it.",
    "passed_inn": "In one-card Kille, whether the swap went past an Inn.",
    "passed_cavalier": "In one-card Kille, whether it went past a Cavalier.",
    "holder": "The seat that held the card that was met. It is null for the stock.",
    "outcome": "`swapped`, `stock`, or the card that stopped the swap.",
    "undone": "Whether the swap was undone later.",
    "passed": "The cards that the swap went past, with spaces between.",
}
