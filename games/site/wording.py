"""The words for keys, such as statuses, causes and options. No label is made from a key itself."""

from typing import Any, cast

from django.utils.translation import pgettext_lazy

from games.common.language import _, gettext_noop, ngettext, pgettext
from games.rules.cards import PackCard
from games.rules.game import Game
from games.rules.options import OptionValue, Rules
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
    "pack": gettext_noop("The pack"),
    "stock_acts": gettext_noop("A card from the stock has its power"),
    "dealers_draws": gettext_noop("The dealer’s draws"),
    "draws_for_ties": gettext_noop("A tie is drawn for"),
    "fool": gettext_noop("The Fool"),
    "two_fools": gettext_noop("Two Fools"),
    "compares_lifeless": gettext_noop("A card counts with no life left"),
    "all_come_back": gettext_noop("All come back if nobody has a life"),
    "announced": gettext_noop("Shown when dealt"),
    "never_offered": gettext_noop("Cannot be offered"),
    "never_lose": gettext_noop("Never loses at the showdown"),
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
    ("two_fools", "lose"): gettext_noop("lose in place of the lowest card"),
    ("two_fools", "rank_high"): gettext_noop("rank above the other cards"),
}


def word_for(key: str, game: Game[Any] | str | None = None) -> str:
    """For a status, a kind, an ending, a cause, a move, a game or a card. It is in lower case, unless it is a name."""
    if (card := card_called(key, game)) and (card.pack.is_own or key not in _WORDS):
        return card.pack.name_of(card)
    if key in _WORDS:
        return _(_WORDS[key])
    return GAMES[key].label if key in GAMES else key


def contest_status(status: str) -> str:
    """Of a tournament, a round, an evening or a season."""
    return str(_STATUSES_OF_CONTESTS[status])


def card_called(key: str, game: Game[Any] | str | None) -> PackCard | None:
    """A card stands for itself. A mere key is looked for in the game, or else in the first of ours that has it."""
    if isinstance(key, PackCard):
        return key
    games = [GAMES[game] if isinstance(game, str) else game] if game else GAMES.values()
    return next((each.pack.by_key[key] for each in games if key in each.pack.by_key), None)


def card_name(key: str | None, game: Game[Any] | str | None = None) -> str:
    if not key:
        return pgettext("a card", "Unseen")
    return card.pack.name_of(card) if (card := card_called(key, game)) else key


def option_name(option: str) -> str:
    return _(_OPTIONS[option])


def option_value(option: str, value: OptionValue) -> str:
    if option == "pack":
        ranks = cast("list[dict[str, Any]]", value)
        return ngettext("{count:,} card", "{count:,} cards", sum(rank["copies"] for rank in ranks))
    if option == "fool" or isinstance(value, list):
        keys = cast("list[str]", value if isinstance(value, list) else [value] if value else [])
        return ", ".join(keys) or pgettext("a card", "none")
    if isinstance(value, str):
        return _(_VALUES[option, value])
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return _("one for each player") if value is None else str(value)


def value_in(rules: Rules, option: str) -> str:
    """As `option_value`, with cards by their names."""
    value = rules.every_option[option]
    if option == "pack" or not value or not (option == "fool" or isinstance(value, list)):
        return option_value(option, value)
    keys = cast("list[str]", value if isinstance(value, list) else [value])
    return ", ".join(card_name(rules.whole_pack.by_key[key]) for key in keys)


def options_in_words(rules: Rules) -> list[tuple[str, str]]:
    return [(option_name(option), value_in(rules, option)) for option in rules.options]
