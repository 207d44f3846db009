"""The words for what an experiment stores as keys, or in English."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from games.bots.names import bot_name
from games.common.language import Message, _, gettext_noop, listed, ngettext, pgettext
from games.records.parsing import parse_record
from games.records.record import LONGEST, Heading
from games.records.replaying import replay
from games.records.writing import as_json, record_of
from games.rules.game import Game
from games.site.wording import option_name, option_value, word_for
from games.variants.tags import variant_name
from tournaments.comparing.examples import Example, seat_name
from tournaments.comparing.of_bots import BotsResult, PartingInfo
from tournaments.comparing.of_rules import RulesResult
from tournaments.experiments.designs import BotsDesign, design_of
from tournaments.experiments.models import Experiment

_VERDICTS = {
    "better": gettext_noop("better"),
    "worse": gettext_noop("worse"),
    "level": gettext_noop("level"),
    "undecided": gettext_noop("undecided"),
}
_MEASURES = {"deals": gettext_noop("Deals"), "pot": gettext_noop("Pot")}


def title(experiment: Experiment) -> str:
    """Its `name` has keys in it, for the API."""
    design = design_of(experiment)
    if isinstance(design, BotsDesign):
        return pgettext("a title", "{a} against {b}", a=bot_name(design.a.name), b=bot_name(design.b.name))
    variant = variant_name(design.variant)
    if not design.change:
        return pgettext("a title", "{variant} with no change", variant=variant)
    return pgettext("a title", "{variant} with “{change}”", variant=variant, change=options(design.change))


def verdict(key: str | None) -> str:
    return _(_VERDICTS[key]) if key else ""


def options(values: Mapping[str, Any]) -> str:
    return "; ".join(f"{option_name(option)}: {option_value(option, value)}" for option, value in values.items())


def rows_of(experiment: Experiment, result: BotsResult | RulesResult | None, game: Game[Any]) -> dict[str, Any]:
    """The result's lists for its page, with the words beside each row."""
    if isinstance(result, RulesResult):
        return {
            "effects": [(_measure(row.measure, game, result.bots), row) for row in result.results],
            "seating": _seating(result.bots),
        }
    if result is None:
        return {}
    situations = msgspec.convert(experiment.sums.get("situations", {}), dict[str, Message])
    rows: list[PartingInfo | Example] = [*result.partings, *result.examples]
    for row in rows:
        row.situation = str(situations.get(row.situation, row.situation))
    return {
        "field": listed([bot_name(each) for each in dict.fromkeys(result.field)]),
        "partings": [(row, _choice(row.a, game), _choice(row.b, game)) for row in result.partings],
        "examples": [(row, _choice(row.a.choice, game), _choice(row.b.choice, game)) for row in result.examples],
    }


def with_seats_named(record: dict[str, Any], *, seat: int, title: str) -> dict[str, Any]:
    """An example game, with the players around the one in `seat` named in the reader's language."""
    played = replay(parse_record(record))
    names = [name if each == seat else seat_name(each) for each, name in enumerate(played.record.players)]
    return as_json(record_of(played.events, names, Heading(title=title[: LONGEST["title"]])))


def _seating(bots: Sequence[str]) -> str:
    seats = Counter(map(bot_name, bots))
    if len(seats) == 1:
        return _("{bot} plays in all {count} seats.", bot=bot_name(bots[0]), count=len(bots))
    each = [ngettext("{bot} in {count} seat", "{bot} in {count} seats", count, bot=bot) for bot, count in seats.items()]
    return _("It is played by {bots}.", bots=listed(each))


def _measure(key: str, game: Game[Any], bots: Sequence[str]) -> str:
    if key in _MEASURES:
        return _(_MEASURES[key])
    if key.startswith("net_seat_"):
        seat = int(key.removeprefix("net_seat_"))
        label = _("Net of seat {seat}", seat=seat + 1)
        return label if len(set(bots)) == 1 else f"{label} ({bot_name(bots[seat])})"
    return _("Exits: {cause}", cause=word_for(key.removeprefix("exits_"), game))


def _choice(text: str, game: Game[Any]) -> str:
    """A move or a card is stored as its key, and a kind of card as a few words."""
    return _(text) if " " in text else word_for(text, game)
