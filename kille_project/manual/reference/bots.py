"""The reference for those who write bots."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from games import learning
from games.analysis.strategy import tables
from games.bots.bot import Bot
from games.bots.expert.bot import Expert
from games.bots.names import built_in_names
from games.bots.networks import encodings
from games.bots.registry import BUILT_IN, EARLIER, STRONGEST
from games.bots.view_fields import as_markdown
from games.common import language
from games.rules.one_card.options import PRESETS, OneCardRules
from games.rules.registry import GAMES
from kille_project.manual.reference.markdown import codes, page, table

_OF_PYTHON = """What a program may import from `games.learning`, and the base class of a bot. The guides \
[Writing a bot](../guides/bot-author.md) and [Training a bot](../guides/training.md) show them in use. In a script, \
`simulate` is `kille.simulate`."""
_OF_STRATEGY = """How the bot `expert` plays one-card Kille. [Playing](../guides/player.md#play-better) has the short \
version, and `kille strategy_tables` prints these for any variant.

M, F and W are the Mask, Flowerpot and Wreath, which rank below the 1. The last turn is the dealer's. Play between two \
is solved. The rest is learnt, so a limit may be one card off. The values of buying back in suppose that most other \
players never do. All but the last table of Classic hold for `no-reentry` too."""


def built_in() -> str:
    with language.spoken("sv"):
        swedish = built_in_names()
    rows = [
        (f"`{slug}`", swedish[slug], "all" if len(bot.games) == len(GAMES) else codes(bot.games), str(bot.description))
        for slug, bot in BUILT_IN.items()
    ]
    strongest = table(("game", "bot"), [(f"`{game}`", f"`{slug}`") for game, slug in STRONGEST.items()])
    earlier = codes(f"{slug}@{version}" for slug, version in EARLIER)
    return page(
        "Built-in bots",
        [
            "Name one of these wherever a bot is asked for. [Performance](../inside/performance.md#how-strong-the-bots-"
            f"are) says how strong they are. Earlier versions stay installed: {earlier}.",
            table(("bot", "on Swedish pages", "games", "how it plays"), rows),
            "The `always-` and `threshold-` bots never buy back in, and never propose or accept a new deal.",
            "## The strongest in each game",
            "It is the default opponent.",
            strongest,
        ],
    )


def view() -> str:
    return page("The view", ["What a [bot](../guides/bot-author.md) is given for each choice.", as_markdown()])


def python() -> str:
    parts = [_OF_PYTHON]
    for name in ("simulate", "env", "solo_env", "save_network"):
        parts += _documented(name, getattr(learning, name))
    parts += ["## Bot", inspect.getdoc(Bot) or "", "## The observation", inspect.getdoc(encodings.Encoding) or ""]
    for kind in dict.fromkeys(encodings.ENCODINGS.values()):
        games = codes(game for game, each in encodings.ENCODINGS.items() if each is kind)
        parts += [f"### In {games}", inspect.getdoc(kind) or ""]
    return page("Python", parts)


def strategy() -> str:
    parts = [_OF_STRATEGY]
    for preset in (PRESETS["classic"], PRESETS["oberg-1967"]):
        if isinstance(preset.rules, OneCardRules):
            parts += [f"## {preset.name}", tables(preset.rules, Expert())]
    return page("Strategy tables", parts)


def _documented(name: str, function: Callable[..., Any]) -> Iterator[str]:
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    yield f"## {name}"
    yield f"```text\n{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}\n```"
    yield inspect.getdoc(function) or ""
