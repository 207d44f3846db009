"""The words for keys, such as statuses, causes and options. No label is made from a key itself."""

from django.utils.translation import pgettext_lazy

from games.common.language import _, gettext_noop, pgettext
from games.rules.options import OptionValue
from games.rules.registry import GAMES

_WORDS = {
    # Tables, tournaments and experiments
    "open": gettext_noop("open"),
    "playing": gettext_noop("playing"),
    "finished": gettext_noop("finished"),
    "unfinished": gettext_noop("unfinished"),
    "cancelled": gettext_noop("cancelled"),
    "scheduled": gettext_noop("scheduled"),
    "running": gettext_noop("running"),
    "failed": gettext_noop("failed"),
    "live": gettext_noop("live"),
    "tournament": gettext_noop("tournament"),
    "import": gettext_noop("import"),
    "league": gettext_noop("league"),
    "knockout": gettext_noop("knockout"),
    "mean_net": gettext_noop("mean net"),
    "win_rate": gettext_noop("win rate"),
    # Players
    "person": gettext_noop("person"),
    "bot": gettext_noop("bot"),
    "policy": gettext_noop("policy"),
    "script": gettext_noop("script"),
    "network": gettext_noop("network"),
    "remote": gettext_noop("remote bot"),
    "local": gettext_noop("local bot"),
    # How a deal ends
    "showdown": gettext_noop("showdown"),
    "struck": gettext_noop("struck"),
    "redeal": gettext_noop("redeal"),
    "tricks": gettext_noop("tricks"),
    "lone_knocker": gettext_noop("lone knocker"),
    "no_knocker": gettext_noop("no knocker"),
    "skituppslag": gettext_noop("skituppslag"),
    "stopped": gettext_noop("stopped by a card"),
    "unknown": gettext_noop("not known"),
    # What comes of a swap, and why somebody loses. The rest of those are cards.
    "swapped": gettext_noop("swapped"),
    "stock": gettext_noop("stock"),
    "lowest": gettext_noop("lowest"),
    "last_trick": gettext_noop("last trick"),
    "guest": gettext_noop("guest"),
    "low_harlequin": gettext_noop("low Harlequin"),
    # Moves
    "stand": gettext_noop("stand"),
    "swap": gettext_noop("swap"),
    "accept": gettext_noop("accept"),
    "decline": gettext_noop("decline"),
    "refer": gettext_noop("refer"),
    "leave": gettext_noop("leave"),
    "insist": gettext_noop("insist"),
    "withdraw": gettext_noop("withdraw"),
    "knock": gettext_noop("knock"),
    "check": gettext_noop("check"),
    "fold": gettext_noop("fold"),
    "play": gettext_noop("play"),
    "propose_redeal": gettext_noop("propose a new deal"),
    "reenter": gettext_noop("re-enter"),
}

# In Swedish these have another gender than a table or an experiment.
_STATUSES_OF_CONTESTS = {
    "scheduled": pgettext_lazy("a tournament, round or season", "scheduled"),
    "upcoming": pgettext_lazy("a tournament, round or season", "upcoming"),
    "planned": pgettext_lazy("a tournament, round or season", "planned"),
    "running": pgettext_lazy("a tournament, round or season", "running"),
    "finished": pgettext_lazy("a tournament, round or season", "finished"),
    "ended": pgettext_lazy("a tournament, round or season", "ended"),
    "cancelled": pgettext_lazy("a tournament, round or season", "cancelled"),
    "skipped": pgettext_lazy("a tournament, round or season", "skipped"),
    "failed": pgettext_lazy("a tournament, round or season", "failed"),
}

_OPTIONS = {
    "stake": gettext_noop("Stake"),
    "harlequin": gettext_noop("A Harlequin as dealt"),
    "pig_undoes": gettext_noop("The Pig undoes"),
    "pig_knocks_out": gettext_noop("The Pig strikes"),
    "stock_matadors": gettext_noop("A Cuckoo, Hussar or Pig from the stock"),
    "struck_cards_count": gettext_noop("A struck player’s card counts"),
    "two_player_rules": gettext_noop("Rules for two players"),
    "redeal_proposal": gettext_noop("A new deal may be proposed"),
    "reentry": gettext_noop("Re-entry"),
    "second_reentry_price": gettext_noop("The second chance costs"),
    "ante": gettext_noop("The stake is paid"),
    "deals": gettext_noop("Deals in a game"),
    "skituppslag": gettext_noop("Skituppslag"),
    "hold_back": gettext_noop("Cards are held back"),
    "beat": gettext_noop("The card to beat"),
    "must_beat": gettext_noop("Beat it if you can"),
    "lives": gettext_noop("Lives"),
    "ties": gettext_noop("In a tie, the loser is"),
    "king_stops": gettext_noop("A King ends the turns"),
    "lions": gettext_noop("The pack has Lions"),
}

_VALUES = {
    ("harlequin", "dealt_high"): gettext_noop("is high"),
    ("harlequin", "dealt_low"): gettext_noop("is low"),
    ("pig_undoes", "all"): gettext_noop("every swap of the deal"),
    ("pig_undoes", "chain"): gettext_noop("only the swaps of the offered card"),
    ("pig_knocks_out", "first_holder"): gettext_noop("whoever was dealt the offered card"),
    ("pig_knocks_out", "asker"): gettext_noop("whoever asked to swap"),
    ("pig_knocks_out", "pig_holder"): gettext_noop("its own holder"),
    ("stock_matadors", "act"): gettext_noop("has its power"),
    ("stock_matadors", "taken"): gettext_noop("is simply taken"),
    ("reentry", "none"): gettext_noop("never"),
    ("reentry", "three_times"): gettext_noop("three times for each player"),
    ("reentry", "twice"): gettext_noop("two chances for the table"),
    ("reentry", "doubling"): gettext_noop("for a price that doubles"),
    ("second_reentry_price", "half_pot"): gettext_noop("half the pot"),
    ("second_reentry_price", "whole_pot"): gettext_noop("the whole pot"),
    ("ante", "per_game"): gettext_noop("once a game"),
    ("ante", "per_deal"): gettext_noop("at every deal"),
    ("beat", "previous"): gettext_noop("the one before"),
    ("beat", "best"): gettext_noop("the highest so far"),
    ("ties", "all"): gettext_noop("everybody who ties"),
    ("ties", "earliest"): gettext_noop("the earliest in the turn order"),
}


def word_for(key: str, game: str | None = None) -> str:
    """For a status, a kind, an ending, a cause, a move, a game or a card. It is in lower case, unless it is a name."""
    if key in _WORDS:
        return _(_WORDS[key])
    return GAMES[key].label if key in GAMES else card_name(key, game)


def contest_status(status: str) -> str:
    """Of a tournament, a round, an evening or a season."""
    return str(_STATUSES_OF_CONTESTS[status])


def card_name(key: str | None, game: str | None = None) -> str:
    """With no `game`, its name in the first that has it."""
    if not key:
        return pgettext("a card", "Unseen")
    pack = next(each.pack for each in GAMES.values() if key in each.pack.by_key and game in (None, "", each.key))
    return pack.name_of(pack.by_key[key])


def option_name(option: str) -> str:
    return _(_OPTIONS[option])


def option_value(option: str, value: OptionValue) -> str:
    if isinstance(value, str):
        return _(_VALUES[option, value])
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return _("one for each player") if value is None else str(value)
