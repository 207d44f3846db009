"""The deals of a record: their cards and moves."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, get_args

from games.common.language import _, gettext_noop
from games.common.text import quoted
from games.records import spellings
from games.records.parsing.checker import Checker, tidy_key
from games.records.record import UNSEEN, RecordedDeal, RecordedMove
from games.records.spellings import folded
from games.rules.cards import Hand, Seen
from games.rules.game import Game
from games.rules.moves import PLAY, Forced
from games.rules.options import Rules
from games.rules.packs import PACKS_KEPT, Pack
from games.rules.registry import GAMES, RELATIVES, game_of
from games.rules.relatives.options import MOST_LIVES
from games.rules.state import MOST_DEALS

_MOVE_FIELDS = frozenset(["player", "move", "card", "forced"])


def parse_deals(check: Checker, deals: object, rules: Rules) -> tuple[RecordedDeal, ...]:
    if not isinstance(deals, list):
        raise check.give_up("required", "deals", _("'deals' must be a list of deals, unless there is a 'result'"))
    if len(deals) > MOST_DEALS:
        reason = _("a game has at most {most:,} deals, not {count:,}", most=MOST_DEALS, count=len(deals))
        raise check.give_up("too_many_deals", "deals", reason)
    parser = _DealParser(check, rules)
    return tuple([parser.deal(number, deal) for number, deal in enumerate(deals, 1)])


@lru_cache(maxsize=PACKS_KEPT)
def _moves_of(game: Game[Any]) -> dict[str, str]:
    return {UNSEEN: UNSEEN} | {move.value: move for move in game.moves}


@lru_cache(maxsize=PACKS_KEPT)
def _cards_by_key(pack: Pack) -> dict[str, Seen]:
    return {UNSEEN: None, **{str(card): card for card in pack.cards}}


@cache
def _deal_fields(game: str) -> frozenset[str]:
    # Only a deal of one card each can be worked back from its showdown.
    own = ("cards", "shown") if GAMES[game].dealt_field == "cards" else ("hands", "winner")
    return frozenset([*own, "stock", "moves", "out", "causes", *(["lives"] if game in RELATIVES else [])])


class _DealParser:
    def __init__(self, check: Checker, rules: Rules) -> None:
        self.check, self.game, self.pack, self.by_key = check, game_of(rules), rules.pack, _cards_by_key(rules.pack)

    def deal(self, number: int, data: object) -> RecordedDeal:
        self.check.deal_number, self.check.move_number = number, None
        if not isinstance(data, dict):
            self.check.mistake("invalid", "deals", _("a deal must be an object, not {value}", value=quoted(data)))
            return RecordedDeal({}, (), ())
        dealt_field, fields, moves = self.game.dealt_field, _deal_fields(self.game.key), _moves_of(self.game)
        if not fields.issuperset(data):
            data = self.check.tidy_keys(data)
            self.check.known_fields(data, fields, gettext_noop("a deal has no field {field}{hint}"))
        dealt = self.hands(data.get(dealt_field), dealt_field)
        shown = self.hands(data.get("shown"), "shown") if "shown" in fields else {}
        if all(data.get(field) is None for field in (dealt_field, "shown", "out", "lives", "winner")):
            reason = _("a deal must have each player's cards in {field!r}, or else say how it ended", field=dealt_field)
            self.check.mistake("required", dealt_field, reason)
        stock = self.cards(data.get("stock"), "stock")
        out = (
            None
            if data.get("out") is None
            else frozenset(self.check.seat(name, "out") for name in self.check.listed(data["out"], "out"))
        )
        winner = None if data.get("winner") is None else self.check.seat(data["winner"], "winner")
        lives = self.lives(data["lives"]) if "lives" in fields and data.get("lives") is not None else None
        causes = None if data.get("causes") is None else self.causes(data["causes"])
        made = [
            self.move(index, move, moves) for index, move in enumerate(self.check.listed(data.get("moves"), "moves"), 1)
        ]
        deal = RecordedDeal(dealt, stock, tuple(made), out=out, winner=winner, lives=lives, causes=causes)
        return deal.with_cards(dealt, shown) if shown else deal

    def causes(self, data: object) -> dict[int, frozenset[str]]:
        if not isinstance(data, dict):
            reason = _("'causes' must be an object with a list for each player, not {value}", value=quoted(data))
            self.check.mistake("invalid", "causes", reason)
            return {}
        causes, known = {}, spellings.causes_of(self.game)
        for name, given in data.items():
            seat, words = self.check.seat(name, "causes"), given if isinstance(given, list) else [given]
            for word in words:
                if folded(str(word)) not in known:
                    reason = spellings.no_such_cause(word, self.game)
                    self.check.mistake("unknown_cause", "causes", reason, self.check.name(seat))
            if own := frozenset(cause for word in words if (cause := known.get(folded(str(word))))):
                causes[seat] = own
        return causes

    def lives(self, data: object) -> dict[int, int]:
        if isinstance(data, dict):
            return self.check.numbers(data, "lives", "lives", 0, MOST_LIVES)
        reason = _("'lives' must be an object of the lives that players have left, not {value}", value=quoted(data))
        self.check.mistake("invalid", "lives", reason)
        return {}

    def hands(self, data: object, field: str) -> dict[int, Hand]:
        hands: dict[int, Hand] = {}
        if not isinstance(data, dict):
            if data is not None:
                reason = _(
                    "{field!r} must be an object of each player's cards, not {value}", field=field, value=quoted(data)
                )
                self.check.mistake("required", field, reason)
            return hands
        for name, cards in data.items():
            seat = self.check.seat(name, field)
            if seat >= 0 and seat in hands:
                reason = _("{name} is listed twice in {field!r}", name=quoted(name), field=field)
                self.check.mistake("duplicate_player", field, reason)
            hands[seat] = self.cards(cards, field) if field == "hands" else (self.card(cards, field, seat),)
        return hands

    def move(self, number: int, data: object, moves: Mapping[str, str]) -> RecordedMove:
        self.check.move_number = number
        # Nearly every move is a plain one, spelt as an export spells it.
        if type(data) is dict and len(data) == 2:
            try:
                if (choice := moves[data["move"]]) != PLAY:
                    return RecordedMove(self.check.seats[data["player"]], choice)
            except (KeyError, TypeError):
                pass
        if isinstance(data, dict) and not _MOVE_FIELDS.issuperset(data):
            data = self.check.tidy_keys(data)
        if not isinstance(data, dict) or "player" not in data or not isinstance(data.get("move"), str):
            reason = _("a move must be an object with 'player' and 'move', not {value}", value=quoted(data))
            self.check.mistake("invalid", "moves", reason)
            return RecordedMove(-1, "")
        seat, name = self.check.seat(data["player"], "player"), data["move"]
        forced: Any = None
        if name not in moves:
            name = spellings.MOVES.get(folded(name), name)
        if len(data) > 2:
            self.check.known_fields(data, _MOVE_FIELDS, gettext_noop("a move has no field {field}{hint}"))
            forced = data.get("forced")
            forced = tidy_key(forced) if isinstance(forced, str) else forced
            if forced not in (None, *get_args(Forced)):
                reason = _("'forced' must be 'timeout' or 'fault', not {value}", value=quoted(forced))
                self.check.mistake("invalid", "forced", reason)
            if name != PLAY and data.get("card") is not None:
                self.check.mistake("invalid", "card", _("only the move {move!r} has a card", move=PLAY))
        if name not in moves:
            reason = spellings.no_such_move(data["move"], frozenset(moves))
            self.check.mistake("unknown_move", "move", reason, self.check.name(seat))
        elif name == PLAY and data.get("card") is None:
            self.check.mistake(
                "required", "card", _("the move {move!r} needs a 'card'", move=PLAY), self.check.name(seat)
            )
        elif name == PLAY:
            return RecordedMove(seat, self.card(data.get("card"), "card") or UNSEEN, forced)
        return RecordedMove(seat, moves.get(name, ""), forced)

    def cards(self, keys: object, field: str) -> Hand:
        return tuple([self.card(key, field) for key in self.check.listed(keys, field)])

    def card(self, key: object, field: str, seat: int = -1) -> Seen:
        if isinstance(key, str) and key in self.by_key:
            return self.by_key[key]
        if reason := spellings.why_no_card(key, self.pack):
            self.check.mistake("unknown_card", field, reason, self.check.name(seat))
            return None
        return spellings.cards_of(self.pack)[folded(str(key))]
