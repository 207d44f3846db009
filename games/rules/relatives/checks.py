"""Whether a definition can be played, and will end. Each check raises InvalidOptionError, which names the cause."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from games.common.language import _
from games.common.text import folded_word, is_printable, near_match, quoted, tidy_name
from games.rules.refusals import InvalidOptionError
from games.rules.relatives.cards import Power, Rank
from games.rules.state import FEWEST_SEATS

if TYPE_CHECKING:
    from games.rules.relatives.options import RelativeRules

MOST_RANKS = 40
MOST_COPIES = 12
MOST_CARDS = 120
MOST_COST = 3
MOST_NAMES = 16
LONGEST_KEY = 20
LONGEST_NAME = 24
LONGEST_CALL = 60
KEY = re.compile(rf"[a-z0-9][a-z0-9_-]{{0,{LONGEST_KEY - 1}}}")
# A card's key stands in the same places as a move, a cause, an ending or a swap's outcome.
RESERVED_KEYS = frozenset([
    "stand", "swap", "withdraw", "insist", "accept", "decline", "reenter", "leave", "play",
    "lowest", "guest", "unknown", "showdown", "stopped", "swapped", "stock", "back",
])  # fmt: skip
# A scoresheet's cell with one of these is read as empty or unseen.
_NO_NAMES = frozenset(["", "?", "no", "nej", "false", "falskt"])


def _refusal(reason: str, option: str = "pack") -> InvalidOptionError:
    return InvalidOptionError(option, reason)


def check_pack(ranks: Sequence[Rank]) -> None:
    if not 2 <= len(ranks) <= MOST_RANKS:
        raise _refusal(_("a pack has 2 to {most} kinds of card, not {count:,}", most=MOST_RANKS, count=len(ranks)))
    for rank in ranks:
        _check_rank(rank)
    if (count := sum(rank.copies for rank in ranks)) > MOST_CARDS:
        raise _refusal(_("a pack has at most {most} cards, not {count}", most=MOST_CARDS, count=count))
    called: dict[str, Rank] = {}
    for rank in ranks:
        for name in (rank.key, *rank.every_name):
            if called.setdefault(folded_word(name), rank) is not rank:
                raise _refusal(_("two cards go by {name}, so a record could not tell them apart", name=quoted(name)))
    keys = [rank.key for rank in ranks]
    for power in (rank.power for rank in ranks if rank.power):
        check_keys({"pack": [key for key in (power.shelters, power.hurt_by) if key is not None]}, keys)


def _check_rank(rank: Rank) -> None:
    card = quoted(rank.key)
    if not KEY.fullmatch(rank.key):
        reason = _("a card's key is 1 to {most} of a-z, 0-9, - and _, which {key} is not", most=LONGEST_KEY, key=card)
        raise _refusal(reason)
    if rank.key in RESERVED_KEYS or rank.key in _NO_NAMES:
        raise _refusal(_("{name} means something else in a record, so no card can go by it", name=card))
    if not 1 <= rank.copies <= MOST_COPIES:
        raise _refusal(_("the card {card} must have 1 to {most} copies", card=card, most=MOST_COPIES))
    if len(rank.every_name) > MOST_NAMES:
        raise _refusal(_("the card {card} may have {most} names", card=card, most=MOST_NAMES))
    for name in rank.every_name:
        _check_words(name, LONGEST_NAME)
        if folded_word(name) in _NO_NAMES or not any(map(str.isalnum, name)):
            raise _refusal(_("{name} means something else in a record, so no card can go by it", name=quoted(name)))
    for words in rank.called or ():
        _check_words(words, LONGEST_CALL)
    if rank.power and not 0 <= rank.power.costs <= MOST_COST:
        raise _refusal(_("the card {card} can cost 0 to {most} lives", card=card, most=MOST_COST))


def _check_words(text: str, longest: int) -> None:
    """Braces mark the blanks of the sentences that these words go into."""
    if len(text) > longest or not is_printable(text) or text != tidy_name(text) or {"{", "}"} & set(text):
        reason = _(
            "{text} must be at most {most} printable characters, with no braces and no spare spaces",
            text=quoted(text),
            most=longest,
        )
        raise _refusal(reason)


def check_keys(named: Mapping[str, Iterable[str]], keys: Collection[str]) -> None:
    """`named` has the cards that each option names."""
    for option, its_keys in named.items():
        for key in (key for key in its_keys if key not in keys):
            reason = _(
                "{option!r} names the card {card}, which is not in the pack{hint}",
                option=option,
                card=quoted(key),
                hint=near_match(key, keys),
            )
            raise _refusal(reason, option)


def check_playable(rules: "RelativeRules") -> None:
    _check_powers(rules)
    if rules.most_players < FEWEST_SEATS:
        reason = _(
            "the stock could run out: two players need {needed} cards with these powers and draws, and the pack has "
            "{count}",
            needed=len(rules.pack.cards) - rules.most_players + FEWEST_SEATS,
            count=len(rules.pack.cards),
        )
        raise _refusal(reason)
    if not rules.plain_cards:
        raise _refusal(_("every card has a power or a rule of its own, so the game might never end; add a plain one"))
    _check_has_losers(rules)


def _check_powers(rules: "RelativeRules") -> None:
    for card, power in rules.powers.items():
        if power.passes and power != Power(passes=True):
            raise _refusal(_("the card {card} sends the asker on, so it can have no other power", card=quoted(card)))
        if power.shelters and structs.replace(power, shelters=None) != Power():
            raise _refusal(_("the card {card} takes guests, so it can have no other power", card=quoted(card)))
        if power.shelters and card is not rules.inn:
            raise _refusal(_("only one kind of card can take guests"))
        if rules.fool and (power.hurt_by == rules.fool or (power.costs and card is rules.fool)):
            raise _refusal(_("the Fool costs a life at the showdown, and cannot cost one in play too"), "fool")
        if power.undoes and rules.stock_acts and rules.dealers_draws > 2:
            reason = _("a dealer may draw only twice where a card from the stock can undo swaps")
            raise _refusal(reason, "dealers_draws")


def _check_has_losers(rules: "RelativeRules") -> None:
    """Most deals must cost a life, and some must cost it of one player and not of another."""
    cards = rules.pack.cards
    if rules.fool in rules.never_lose:
        raise _refusal(_("the Fool cannot be a card that never loses"), "never_lose")
    if 2 * sum(card in rules.never_lose for card in cards) > len(cards):
        raise _refusal(_("more than half of the cards never lose, so the game might never end"), "never_lose")
    if len(set(cards) - {rules.fool}) < 2 or not set(rules.plain_cards) - rules.never_lose - {rules.fool}:
        reason = _(
            "all would lose together in every deal, so the game might never end; beside any Fool the pack needs two "
            "kinds of card, one of which is plain and can lose"
        )
        raise _refusal(reason)
