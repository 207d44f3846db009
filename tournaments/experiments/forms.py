"""The forms that start experiments."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.bots.names import bot_name
from games.bots.registry import EARLIER, STRONGEST, installed_bots
from games.common.language import _, pgettext
from games.players.bots import descriptions, games_of
from games.players.models import BotVersion, Player
from games.players.players import entry_called
from games.rules.options import Rules
from games.rules.registry import DEFAULT_VARIANT, GAMES, game_of
from games.rules.state import FEWEST_SEATS, MOST_SEATS, USUAL_TABLE_SIZE
from games.site.forms import Form, NameChoiceField
from games.site.scopes import Reader
from games.variants.models import Variant
from games.variants.variants import at_hand
from tournaments.comparing import of_bots
from tournaments.comparing.comparison import MOST_GAMES
from tournaments.experiments import starting, wording
from tournaments.experiments.models import Experiment

_MOST_OWN_VERSIONS = 100

Choices = list[tuple[str, Any]]


class ExperimentForm(Form):
    variant = NameChoiceField(
        None, label=gettext_lazy("Variant"), to_field_name="slug", empty_label=None, initial=DEFAULT_VARIANT
    )
    table_size = forms.IntegerField(
        label=gettext_lazy("Seats"),
        min_value=FEWEST_SEATS,
        max_value=MOST_SEATS,
        initial=USUAL_TABLE_SIZE,
        required=False,
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user, self.reader, bots = user, Reader.of(user), _bots(user)
        self.games_of_bots = {name: games for group in bots.values() for name, _label, games in group}
        self.variants = at_hand(self.reader)
        self.offer("variant", self.variants)
        menu = [(title, [(name, label) for name, label, _games in group]) for title, group in bots.items() if group]
        for name, field in self.fields.items():
            if isinstance(field, BotField):
                field.choices = menu if name != "field" else [("", _("The same as B")), *menu]

    def clean(self) -> None:
        """The page's script offers only what fits the variant. This is for a browser without it."""
        if (variant := self.cleaned_data.get("variant")) is None:
            return
        able = [name for name, games in self.games_of_bots.items() if variant.game in games]
        for name, field in self.fields.items():
            if isinstance(field, BotField) and (bot := self.cleaned_data.get(name)) and bot not in able:
                reason = _(
                    "{bot} does not play {game}. Choose another, such as {other}.",
                    bot=bot,
                    game=GAMES[variant.game].label,
                    other=STRONGEST[variant.game],
                )
                self.add_error(name, reason)

    def clean_table_size(self) -> int:
        variant = self.cleaned_data.get("variant")
        size: int | None = self.cleaned_data["table_size"]
        return size or (game_of(variant.rules).usual_table_size if variant else USUAL_TABLE_SIZE)

    def start(self) -> Experiment:
        raise NotImplementedError


class BotField(forms.ChoiceField):
    widget = forms.Select({"data-offers": "bots"})


class BotsForm(ExperimentForm):
    prefix = "bots"
    field_order = ("variant", "a", "b", "field", "table_size", "margin")

    a = BotField(label=gettext_lazy("Bot A"), initial="expert")
    b = BotField(label=gettext_lazy("Bot B"), initial="counter")
    field = BotField(label=gettext_lazy("In the other seats"), required=False)
    margin = forms.FloatField(
        label=gettext_lazy("Margin"),
        min_value=0,
        max_value=of_bots.LARGEST_MARGIN,
        initial=of_bots.DEFAULT_MARGIN,
        required=False,
        help_text=gettext_lazy("A difference of fewer stakes a game than this counts as level."),
    )

    def start(self) -> Experiment:
        data = {name: value for name, value in self.cleaned_data.items() if value is not None}
        a, b = (entry_called(data.pop(name), self.reader, field=name) for name in "ab")
        field = [entry_called(name, self.reader, field="field")] if (name := data.pop("field")) else []
        return starting.compare_bots(self.user, a=a, b=b, field=field, **data)


def _changes_of(rules: Rules) -> dict[str, dict[str, Any]]:
    """By their values in the menu. It has those too that would change nothing."""
    changes = [{option: value} for option, values in rules.listed_values().items() for value in values]
    return {json.dumps(change): change for change in changes}


def _real_changes(rules: Rules) -> list[str]:
    return [key for key, change in _changes_of(rules).items() if not change.items() <= rules.every_option.items()]


def _changes() -> Choices:
    every = {key: change for game in GAMES.values() for key, change in _changes_of(game.default_rules).items()}
    return [(key, wording.options(change)) for key, change in every.items()]


class RulesForm(ExperimentForm):
    prefix = "rules"
    field_order = ("variant", "change", "bots", "table_size", "games")

    change = forms.ChoiceField(
        label=pgettext_lazy("a noun", "Change"),
        choices=_changes,
        initial=json.dumps({"pig_undoes": "chain"}),
        widget=forms.Select({"data-offers": "changes"}),
    )
    bots = BotField(label=gettext_lazy("The bot in every seat"), initial="counter")
    games = forms.IntegerField(
        label=gettext_lazy("Games"),
        min_value=1,
        max_value=MOST_GAMES,
        initial=10_000,
        help_text=gettext_lazy("Each is played twice."),
    )

    def clean(self) -> None:
        super().clean()
        variant, change = self.cleaned_data.get("variant"), self.cleaned_data.get("change")
        if variant is None or change is None or change in _real_changes(variant.rules):
            return
        if change in _changes_of(variant.rules):
            self.add_error("change", _("{variant} has that rule already. Choose another.", variant=variant.label))
        else:
            self.add_error("change", _("{game} has no such rule. Choose another.", game=GAMES[variant.game].label))

    def start(self) -> Experiment:
        data = self.cleaned_data
        bots = [entry_called(data["bots"], self.reader, field="bots")] * data["table_size"]
        return starting.compare_rules(
            self.user, change=json.loads(data["change"]), bots=bots, games=data["games"], variant=data["variant"]
        )


def fitting(variants: Iterable[Variant], games_of_bots: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """For the page's script: each game's bots with the strongest first, what they do, and each variant's changes."""
    bots = {game: [STRONGEST[game], *(bot for bot, games in games_of_bots.items() if game in games)] for game in GAMES}
    return {
        "bots": bots,
        "about": descriptions(),
        "variants": {each.slug: {"game": each.game, "changes": _real_changes(each.rules)} for each in variants},
    }


def _bots(user: User) -> dict[str, list[tuple[str, str, Collection[str]]]]:
    """Under each heading of the menu: a bot's name, its label and its games."""
    played_here = BotVersion.objects.filter(player__kind__in=Player.UPLOADED)
    versions = played_here.filter(player__space=user.space).select_related("player").only("version", "player")
    own = []
    for each in versions.order_by("-pk")[:_MOST_OWN_VERSIONS]:
        bot, version = each.player, each.version
        if version == bot.version:
            name, label = bot.slug, _("{name} (latest, version {version})", name=bot.name, version=version)
        else:
            name, label = f"{bot.slug}@{version}", _("{name}, version {version}", name=bot.name, version=version)
        own.append((name, label, games_of(bot)))
    built_in = installed_bots() | {f"{slug}@{version}": bot for (slug, version), bot in EARLIER.items()}
    return {
        pgettext("bots", "Yours"): own,
        pgettext("bots", "Built in"): [(name, bot_name(name), bot.games) for name, bot in built_in.items()],
    }
