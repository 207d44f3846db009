"""What an experiment plays. A design is stored, so a field is only ever added, with a default."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from games.players.bots import bot_for
from games.players.faults import Occasion
from games.players.models import Entry, Player
from games.rules.options import Options, Rules
from games.rules.registry import stored_rules
from tournaments.comparing.comparison import Comparison, NamedBot
from tournaments.comparing.of_bots import BotComparison
from tournaments.comparing.of_rules import RuleComparison
from tournaments.experiments.models import Experiment


class Pinned(Struct, frozen=True):
    """A bot by the name that it was given, in the version that it then had."""

    name: str
    player_id: int
    version: int | None

    @classmethod
    def of(cls, entry: Entry) -> "Pinned":
        return cls(str(entry), entry.player.pk, entry.version)


class Design(Struct, kw_only=True, tag_field="kind"):
    variant: str
    game: str
    # Every option, and those of them that were asked for in place of the variant's.
    rules: Options
    overrides: Options
    seed: str

    @property
    def played_by(self) -> Rules:
        return stored_rules(self.game, self.rules)

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def pinned(self) -> list[Pinned]: ...

    @abstractmethod
    def comparison(self, occasion: Occasion | None = None) -> Comparison[Any, Any]:
        """Raises a refusal that names the field, if it cannot be played."""


class BotsDesign(Design, kw_only=True, tag="bots"):
    a: Pinned
    b: Pinned
    field: list[Pinned]
    table_size: int
    margin: float
    max_games: int | None
    games: int | None

    @property
    def name(self) -> str:
        return f"{self.a.name} against {self.b.name}"

    @property
    def pinned(self) -> list[Pinned]:
        return [self.a, self.b, *self.field]

    def comparison(self, occasion: Occasion | None = None) -> BotComparison:
        bots = _load(occasion, a=[self.a], b=[self.b], field=self.field)
        return BotComparison(
            bots[self.a],
            bots[self.b],
            field=[bots[each] for each in self.field],
            rules=self.played_by,
            seed=self.seed,
            table_size=self.table_size,
            margin=self.margin,
            max_games=self.max_games,
            games=self.games,
        )


class RulesDesign(Design, kw_only=True, tag="rules"):
    change: dict[str, Any]
    bots: list[Pinned]
    games: int

    @property
    def name(self) -> str:
        return f"{self.variant} with {listed(self.change) or 'no change'}"

    @property
    def pinned(self) -> list[Pinned]:
        return self.bots

    def comparison(self, occasion: Occasion | None = None) -> RuleComparison:
        bots = _load(occasion, bots=self.bots)
        return RuleComparison(
            self.change, [bots[each] for each in self.bots], rules=self.played_by, games=self.games, seed=self.seed
        )


def listed(options: Mapping[str, object]) -> str:
    said = {option: "changed" if isinstance(value, list) else str(value).lower() for option, value in options.items()}
    return ", ".join(f"{option}: {value}" for option, value in said.items())


def design_of(experiment: Experiment) -> BotsDesign | RulesDesign:
    design: BotsDesign | RulesDesign = msgspec.convert(experiment.design, BotsDesign | RulesDesign)
    return design


def _load(occasion: Occasion | None, **by_field: Iterable[Pinned]) -> dict[Pinned, NamedBot]:
    """One instance of each, so that a bot which sits in several lines is asked once."""
    fields = {pinned: field for field, bots in by_field.items() for pinned in bots}
    players = Player.objects.unscoped().in_bulk({pinned.player_id for pinned in fields})
    return {
        pinned: NamedBot(pinned.name, bot_for(Entry(players[pinned.player_id], pinned.version), occasion, field=field))
        for pinned, field in fields.items()
    }
