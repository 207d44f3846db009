"""The odds of a choice, the review of a table, and what-ifs. Nothing here stores anything."""

import hashlib
import time
from collections.abc import Sequence
from typing import Any

from django.core.cache import cache
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import permissions
from games.analysis import positions
from games.analysis.chances import Model
from games.analysis.odds import Odds, odds_of
from games.analysis.review import MOST_CHOICES, Review, review_of
from games.analysis.what_if import Author, Change, what_if
from games.bots.bot import Bot
from games.bots.fitting import check_fits
from games.bots.registry import STRONGEST
from games.bots.scripts.limits import ANALYSIS_SECONDS
from games.bots.supervised import Supervised, is_benched, take_faults
from games.common import language
from games.common.errors import InvalidError
from games.common.language import _
from games.players.bots import bot_for
from games.players.models import Entry
from games.players.players import entry_called
from games.players.replies import FaultInfo, unstored_fault_info
from games.records.results import told
from games.rules.cards import PackCard
from games.rules.deals import DealEvents
from games.rules.events import WentOut
from games.rules.game import Game
from games.rules.match import opening, rules_of
from games.rules.options import Options, Rules
from games.rules.refusals import UnseenCardError
from games.rules.registry import CARD_KEYS, GAMES, game_of
from games.rules.visibility import Step
from games.site.api.access import HeavyRequestsAMinute, MayRead
from games.site.api.routes import route
from games.site.inputs import Input, Text, choice_in
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy
from games.tables.api.shapes import DealResult, ToldEvent
from games.tables.api.tables import OfOneTable, edition_asked_for
from games.tables.filters import TableQuery
from games.variants.fields import VariantSlug
from games.variants.variants import with_options

_CHOICE = "The `seq` of the choice's own event."
# Of a bot that draws lots, for each view.
_TRIES = 100
_KEPT_SECONDS = 3600


class ModelQuery(TableQuery):
    model = Text(
        default=STRONGEST["one_card"],
        help_text="The bot that the players are taken to play like: a built-in bot, a policy, a network, "
        "or for odds a script. "
        "In a game with lives the default is `reckoner`.",
    )


class OddsQuery(ModelQuery):
    at = serializers.IntegerField(min_value=1, help_text=_CHOICE)


class ReviewQuery(ModelQuery):
    from_deal = serializers.IntegerField(
        min_value=1, default=1, help_text=f"One review takes in {MOST_CHOICES} choices; go on from its `next_deal`."
    )


class Supposition(Input):
    at = serializers.IntegerField(min_value=1, required=False, help_text=f"The choice to change. {_CHOICE}")
    move = Text(max_length=30, required=False, help_text="With `at`: the move to make in its place.")
    card = serializers.ChoiceField(CARD_KEYS, required=False, help_text="With the move `play`.")
    deal = serializers.IntegerField(min_value=1, required=False, help_text="In place of `at`, to change no move.")
    variant = VariantSlug(required=False, help_text="By default the table's own rules.")
    rules = serializers.DictField(required=False, help_text="The options that differ from those.")
    bot = Text(
        required=False,
        allow_blank=True,
        help_text="The bot that takes over: built in, a policy, a script or a network.",
    )
    seed = Text(max_length=100, default="kille", help_text="For the bot, and for cards that the record lacks.")


class WhoChose(Struct):
    seq: int
    by: Author


class WhatIf(Struct, kw_only=True):
    """`events` is the deal as it would have gone, numbered on from the stored ones before it, and `result` its end.

    `actual` is how it did end, if it did. `made_up` are the cards that the record lacks, taken at random.
    `faults` are the bot's, and only its owner gets them.
    """

    deal: int
    rules: Options
    bot: str
    seed: str
    actual: DealResult | None
    result: DealResult | None
    choices: list[WhoChose]
    made_up: list[PackCard]
    events: list[ToldEvent]
    faults: list[FaultInfo]


class ChoiceOdds(OfOneTable):
    throttle_classes = (HeavyRequestsAMinute,)

    @heavy()
    @route("get_odds", Odds, query=OddsQuery)
    def get(self, request: Request, id: str, query: dict[str, Any]) -> Odds:
        """The risk of each legal move, given only what the seat knew. It is not for the games of tricks.

        The errors are those of sampling, and do not allow for players who are unlike the model. For an offer of
        re-entry the odds do not weigh the price. A script that uses `random` or `simulate` is sampled.

        Refusals: 403 `hidden_cards` while the deal's cards are not public; 400 `wrong_game`, `not_a_choice`,
        `unknown_play` where the rules could not follow the record, `unseen_card` where the seat saw a card that is `?`,
        and `too_slow`.
        """
        position = positions.position_at(edition_asked_for(request, id, query).transcript(request.user), query["at"])
        model = _model(request, query, position.before.rules, position.before.size)
        try:
            odds = odds_of(position, model)
        except UnseenCardError as error:
            reason = _("The player had seen a card that the record does not give.")
            raise InvalidError(reason, code=error.code, field="at") from None
        # An error is part of how a bot plays, and is counted. After a time-out the figures would not be the bot's.
        faults = take_faults(model.bot)
        if is_benched(model.bot) or any(fault.kind == "timeout" for fault in faults):
            reason = _(
                "{name} is too slow, or raises too often, to give these odds in {seconds:g} s.",
                name=model.name,
                seconds=ANALYSIS_SECONDS,
            )
            raise InvalidError(reason, code="too_slow", field="model")
        odds.model_faults = sum(fault.count for fault in faults)
        return odds


class TableReview(OfOneTable):
    throttle_classes = (HeavyRequestsAMinute,)

    @heavy()
    @route("get_review", Review, query=ReviewQuery)
    def get(self, request: Request, id: str, query: dict[str, Any]) -> Review:
        """Each player's costliest choices, luck and skill, over the public deals. Not for the games of tricks.

        A player who was due to go out 2.5 times and went out once has saved 1.5 exits, which are split so that `par -
        went_out = skill + luck`. Re-entry is not judged. The model cannot be a script or a plug-in, which would be too
        slow.
        """
        edition = edition_asked_for(request, id, query)
        table, transcript, names = edition.table, edition.transcript(request.user), edition.names
        positions.check_game(transcript)
        model = _model(request, query, table.ruleset.rules(), len(names))
        if isinstance(model.bot, Supervised):
            reason = _("A review asks its model too often for a script or plug-in. Ask for the odds of one choice.")
            raise InvalidError(reason, code="invalid_choice", field="model")
        inputs = (
            "review",
            table.pk,
            table.seq,
            table.revision,
            table.status,
            names,
            query["from_deal"],
            query["model"],
            model.name,
            model.bot.version,
            language.current(),
        )
        review: Review | None = cache.get(key := hashlib.sha256(repr(inputs).encode()).hexdigest())
        if review is None:
            cache.set(key, review := review_of(transcript, names, model, first=query["from_deal"]), _KEPT_SECONDS)
        return review


class DealWhatIf(APIView):
    permission_classes = (MayRead,)
    throttle_classes = (HeavyRequestsAMinute,)
    stores_nothing = True

    @heavy()
    @route("what_if", WhatIf, query=TableQuery, body=Supposition)
    def post(self, request: Request, id: str, query: dict[str, Any], body: dict[str, Any]) -> WhatIf:
        """Play a deal again with one move changed, or under other rules. A bot moves where the record does not fit.

        A player repeats their recorded move when they face the same choice with the same cards. The stake and the size
        of the hands cannot change, and after the first deal nor can the lives. The table's own seed is never used. A
        move that is not legal is a 400, `illegal_move`, and one whose choice never comes under the other rules
        `not_reached`.
        """
        edition = edition_asked_for(request, id, query)
        transcript, change = edition.transcript(request.user), _change(body)
        game, events, names = transcript.game, positions.visible_events(transcript), edition.names
        if change:
            deal = positions.deal_of_choice(transcript, events, change.seq)
        else:
            deal = positions.public_deal(transcript, events, body["deal"], field="deal")
        rules = _rules(rules_of(opening(events)), body)
        entry, bot = _bot(request, body.get("bot") or STRONGEST[game.key], rules, len(names), field="bot")

        other = what_if(events, deal, rules=rules, change=change, bot=bot, seed=body["seed"])
        steps = [Step(seq, deal.number, event) for seq, event in enumerate(other.deal.events, deal.first_seq)]
        return WhatIf(
            deal=deal.number,
            rules=rules.options,
            bot=str(entry),
            seed=body["seed"],
            actual=_result(game, deal, names),
            result=_result(game, other.deal, names),
            choices=[WhoChose(seq, by) for seq, by in other.authors.items()],
            made_up=other.made_up,
            events=told(game_of(rules), steps, edition.shown_names),
            faults=[
                unstored_fault_info(fault, entry.version)
                for fault in take_faults(bot)
                if permissions.may_read_faults(request.user, entry.player)
            ],
        )


def _change(body: dict[str, Any]) -> Change | None:
    if ("at" in body) == ("deal" in body):
        raise InvalidError(_("Give either `at` and `move`, or `deal`."), code="invalid", field="at")
    if ("at" in body) != ("move" in body) or ("card" in body and "move" not in body):
        raise InvalidError(_("`at` and `move` go together."), code="invalid", field="move")
    return Change(body["at"], choice_in(body)) if "at" in body else None


def _rules(own: Rules, body: dict[str, Any]) -> Rules:
    rules: Rules = body["variant"].rules if "variant" in body else own
    if rules.game != own.game:
        raise InvalidError(_("That variant is of another game than the table."), code="wrong_game", field="variant")
    if body.get("rules", {}).get("stake", own.stake) != own.stake:
        raise InvalidError(
            _("The pot was paid in the table's own stake, which stays."), code="invalid", field="rules.stake"
        )
    return with_options(rules, {"stake": own.stake, **body.get("rules", {})})


def _bot(request: Request, name: str, rules: Rules, size: int, *, field: str) -> tuple[Entry, Bot[Any]]:
    game = rules.game
    try:
        entry = entry_called(name, reader_of(request))
        bot = bot_for(entry)
    except InvalidError as error:
        raise InvalidError(str(error), code="invalid_choice", field=field) from None
    permissions.check_may_use(request.user, entry.player, field=field)
    if game not in bot.games:
        code = "invalid_choice" if field == "model" else "wrong_game"
        raise InvalidError(_("{name} does not play {game}.", name=name, game=GAMES[game].label), code=code, field=field)
    check_fits(bot, name, rules, size, field=field)
    if isinstance(bot, Supervised):
        bot.called_until = time.monotonic() + ANALYSIS_SECONDS
    return entry, bot


def _model(request: Request, query: dict[str, Any], rules: Rules, size: int) -> Model:
    name = query["model"] if "model" in request.query_params else STRONGEST[rules.game]
    return Model(_bot(request, name, rules, size, field="model")[1], name, tries=_TRIES)


def _result(game: Game[Any], deal: DealEvents, names: Sequence[str]) -> DealResult | None:
    if deal.closed is None:
        return None
    return DealResult(
        number=deal.number,
        dealer=names[deal.begun.dealer],
        ending=deal.closed.ending,
        out={names[event.seat]: list(event.causes) for event in deal.events if type(event) is WentOut},
        **game.deal_result(deal.events, names),
    )
