"""The forms of a season: its settings, an entry, and who has come to an evening."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.html import format_html
from django.utils.timezone import get_current_timezone_name
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.bots.names import bot_name
from games.bots.registry import installed_bots
from games.bots.scripts.limits import FUEL_A_SECOND, MOVE_FUEL
from games.common.language import _
from games.common.text import tidy_name
from games.common.times import has_a_time
from games.players.bots import descriptions, games_of
from games.players.forms import PeopleField, offer_ticks
from games.players.models import Entry, Player
from games.players.players import entry_called
from games.records.record import LONGEST_NAME
from games.rules.registry import DEFAULT_VARIANT
from games.rules.state import FEWEST_SEATS, MOST_SEATS, USUAL_TABLE_SIZE
from games.site.forms import Form, NameChoiceField, NameField
from games.site.scopes import VISITOR, Reader
from games.site.stale_forms import KeepingOthersChanges
from games.site.zones import ZoneField
from games.spaces.models import Space
from games.tables import evenings
from games.variants.variants import at_hand
from tournaments.runs.creating import MOST_ENTRANTS, MOST_UNSTORED_GAMES
from tournaments.runs.models import entries_in
from tournaments.scoring.points import Name
from tournaments.seasons import organising, plans
from tournaments.seasons.entries import ENTERABLE
from tournaments.seasons.models import DEFAULT_MOVE_FUEL, LEAST_MOVE_FUEL, LONGEST_SEASON_NAME, Season
from tournaments.seasons.rounds import MOST_ROUNDS

_BUDGETS = (LEAST_MOVE_FUEL, 10 * LEAST_MOVE_FUEL, DEFAULT_MOVE_FUEL, MOVE_FUEL)


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class ClockField(forms.CharField):
    """A day and a time with no zone. Django's own field would read it in the browser's."""

    widget = forms.TextInput({"type": "datetime-local"})

    @staticmethod
    def shown(moment: datetime | None, season: Season) -> str:
        return f"{moment.astimezone(season.hand_in_zone):%Y-%m-%dT%H:%M}" if moment else ""

    def clean(self, value: Any) -> datetime | None:
        if not (text := super().clean(value)):
            return None
        with suppress(ValueError):
            if has_a_time(text):
                return datetime.fromisoformat(text)
        raise forms.ValidationError(_("Give a day and a time, such as 2026-03-06 17:00."))


class SeasonForm(KeepingOthersChanges, Form):
    """For a season of people. `season` is the one that is being changed."""

    name = NameField(label=gettext_lazy("Name"), max_length=LONGEST_SEASON_NAME)
    variant = NameChoiceField(
        None,
        label=gettext_lazy("Rules"),
        to_field_name="slug",
        required=False,
        empty_label=pgettext_lazy("rules", "Any"),
        help_text=gettext_lazy("Only games by these rules count."),
    )
    starts_on = DayField(label=gettext_lazy("First day"), required=False)
    ends_on = DayField(label=gettext_lazy("Last day"), required=False)
    points = forms.CharField(
        label=gettext_lazy("Points by place"),
        required=False,
        help_text=gettext_lazy(
            "Such as 10 7 5 3 1. If it is empty, the winner gets as many as took part, and each place one less."
        ),
    )
    best_of = forms.IntegerField(
        label=gettext_lazy("Rounds that count"),
        min_value=1,
        max_value=MOST_ROUNDS,
        required=False,
        help_text=gettext_lazy("Everybody’s best so many. If it is empty, all count."),
    )

    def __init__(self, *args: Any, user: User, club: Space, season: Season | None = None, **kwargs: Any) -> None:
        self.club, self.season = club, season
        super().__init__(*args, initial=self.initial_of(season) if season else {}, **kwargs)
        self.offer("variant", at_hand(Reader.of(user), also=season.variant_id if season else None))

    def initial_of(self, season: Season) -> dict[str, Any]:
        given = {name: getattr(season, name) for name in self.base_fields}
        return given | {"points": " ".join(f"{points:.10g}" for points in season.points)}

    def clean_points(self) -> list[float]:
        text = self.cleaned_data["points"]
        # With spaces between the places, a comma within a number is a decimal one.
        words = [word.strip(",;").replace(",", ".") for word in text.split()] if " " in text else text.split(",")
        try:
            points = [float(word) for word in words if word]
        except ValueError:
            raise forms.ValidationError(_("Write numbers with spaces between, such as 10 7 5 3 1.")) from None
        if len(points) > MOST_ENTRANTS:
            raise forms.ValidationError(_("Give points for at most {most} places.", most=MOST_ENTRANTS))
        return points


class ChampionshipForm(SeasonForm):
    field_order = ("name", "final_size")

    final_size = forms.IntegerField(
        label=gettext_lazy("Players in the final"),
        min_value=FEWEST_SEATS,
        max_value=MOST_SEATS,
        initial=USUAL_TABLE_SIZE,
    )
    counts_in_seasons = forms.BooleanField(
        label=gettext_lazy("Count its games in the club’s seasons too"), required=False
    )


class CutForm(Form):
    absent = PeopleField(
        label=gettext_lazy("Who cannot play the final?"),
        required=False,
        help_text=gettext_lazy("The next in the table take their places."),
    )
    day = DayField(label=gettext_lazy("Date"))

    def __init__(self, *args: Any, season: Season, in_order: Sequence[Name], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("absent", Player.objects.of(season.club))
        self.fields["absent"].widget.choices = [(each.player, each.name) for each in in_order]


class DiscardForm(Form):
    played = forms.IntegerField(
        label=gettext_lazy("Sittings played already"),
        min_value=0,
        help_text=gettext_lazy("They stay as they were planned, with their scoresheets."),
    )


class BotsSeasonForm(SeasonForm):
    field_order = (
        "name",
        "format",
        "variant",
        "games",
        "table_size",
        "move_fuel",
        "entries_close_at",
        "cron",
        "timezone",
    )

    variant = NameChoiceField(
        None, label=gettext_lazy("Rules"), to_field_name="slug", empty_label=None, initial=DEFAULT_VARIANT
    )
    format = forms.TypedChoiceField(
        label=gettext_lazy("Format"),
        choices=Season.Format.choices,
        required=False,
        empty_value=Season.Format.LEAGUE,
        initial=Season.Format.BENCHMARK,
        help_text=gettext_lazy(
            "In a benchmark each entry plays alone among the same house bots on the same cards, which is fairest for "
            "marks. In a league the entries play each other."
        ),
    )
    games = forms.IntegerField(
        label=gettext_lazy("Games a round"),
        min_value=1,
        max_value=MOST_UNSTORED_GAMES,
        required=False,
        help_text=gettext_lazy("If it is empty: 2,400 for each entry in a benchmark, and 10,000 in all in a league."),
    )
    table_size = forms.IntegerField(
        label=gettext_lazy("Seats"),
        min_value=FEWEST_SEATS,
        max_value=MOST_SEATS,
        required=False,
        help_text=gettext_lazy("If it is empty: 6, or in a league one table for all if they fit."),
    )
    move_fuel = forms.TypedChoiceField(
        label=gettext_lazy("Fuel for a move"),
        coerce=int,
        required=False,
        empty_value=DEFAULT_MOVE_FUEL,  # type: ignore[arg-type]
        initial=DEFAULT_MOVE_FUEL,
        help_text=gettext_lazy("How long a script may think. Fuel counts its work, and is the same on every machine."),
    )
    entries_close_at = ClockField(label=gettext_lazy("Hand-in time"), required=False)
    cron = NameField(
        label=gettext_lazy("Start rounds by themselves"),
        max_length=200,
        required=False,
        help_text=gettext_lazy(
            "A cron line: minute, hour, day, month and weekday. 0 18 * * 5 is every Friday at 18:00, in the season’s "
            "time zone."
        ),
    )
    timezone = ZoneField(initial=get_current_timezone_name)
    open_games = forms.BooleanField(
        label=gettext_lazy("Open the games at the end"),
        required=False,
        help_text=gettext_lazy("The members can then watch every game, and work out how each bot plays."),
    )
    house_bots = forms.MultipleChoiceField(
        label=gettext_lazy("House bots"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks long"}),
        help_text=gettext_lazy(
            "Built-in bots that play in every round as yardsticks, with no rank or points. In a benchmark they are "
            "the opponents: with none ticked, the game’s strongest."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["entries_close_at"].help_text = (
            _("Entries are pinned then. It is in the club’s time zone, {zone}.", zone=self.club.timezone)
            if self.club.timezone
            else _("Entries are pinned then. It is in the season’s time zone.")
        )
        menu: Any = self.fields["move_fuel"]
        menu.choices = [
            (
                fuel,
                _("{count:,} million, about {ms:,} ms", count=fuel // 10**6, ms=1000 * fuel // FUEL_A_SECOND),
            )
            for fuel in sorted({*_BUDGETS, self.initial.get("move_fuel", DEFAULT_MOVE_FUEL)})
        ]
        about = descriptions()
        field: Any = self.fields["house_bots"]
        field.choices = [
            (name, format_html("<span>{}<small>{}</small></span>", bot_name(name), about.get(name, "")))
            for name in dict.fromkeys([*about, *self.initial.get("house_bots", ())])
        ]

    def misfits(self) -> dict[str, list[str]]:
        """For the page's script: by variant, the built-in bots that do not play it."""
        menu: Any = self.fields["variant"]
        bots = installed_bots()
        return {each.slug: [name for name, bot in bots.items() if each.game not in bot.games] for each in menu.queryset}

    def initial_of(self, season: Season) -> dict[str, Any]:
        return super().initial_of(season) | {
            "house_bots": list(map(str, entries_in(season.house_bots))),
            "entries_close_at": ClockField.shown(season.entries_close_at, season),
        }

    def clean_entries_close_at(self) -> datetime | None:
        """The field shows no seconds, so a time that is left alone stays as it is stored."""
        moment: datetime | None = self.cleaned_data["entries_close_at"]
        if self.season and moment and moment.isoformat(timespec="minutes") == self.initial["entries_close_at"]:
            return self.season.entries_close_at
        return moment

    def clean_house_bots(self) -> list[Entry]:
        """A bot that the API has entered twice stays so."""
        before, ticked = self.initial.get("house_bots", []), self.cleaned_data["house_bots"]
        names = [name for name in before if name in ticked] + [name for name in ticked if name not in before]
        return [entry_called(name, VISITOR) for name in names]


class EntryForm(Form):
    player = NameChoiceField(None, label=gettext_lazy("Your bot"), to_field_name="slug", empty_label=None)

    def __init__(self, *args: Any, user: User, season: Season, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        game, own = organising.variant_of(season).game, user.space.players.filter(kind__in=ENTERABLE)
        self.able = [bot.pk for bot in own if game in games_of(bot)]
        self.offer("player", own.filter(pk__in=self.able).order_by("-pk"))


class ExtensionForm(Form):
    member = forms.ChoiceField(label=gettext_lazy("Member"))
    until = ClockField(label=gettext_lazy("May hand in until"))

    def __init__(self, *args: Any, members: Sequence[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        menu: Any = self.fields["member"]
        menu.choices = [("", "–"), *members]


class PairForm(Form):
    a = forms.ChoiceField(label=gettext_lazy("Bot A"))
    b = forms.ChoiceField(label=gettext_lazy("Bot B"))

    def __init__(self, *args: Any, bots: Sequence[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(
            *args, initial={name: slug for name, (slug, _label) in zip("ab", bots, strict=False)}, **kwargs
        )
        menu: Any
        for menu in self.fields.values():
            menu.choices = bots


class EveningForm(KeepingOthersChanges, Form):
    players = PeopleField(label=gettext_lazy("Who has come?"), required=False)
    newcomers = forms.CharField(
        label=gettext_lazy("Newcomers"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        max_length=5000,
        help_text=gettext_lazy("Anybody who is not listed, one on each line."),
    )
    date = DayField(label=gettext_lazy("Date"))
    played = forms.IntegerField(
        label=gettext_lazy("Sittings played already"),
        min_value=0,
        help_text=gettext_lazy("They stay as they were planned, with their scoresheets."),
    )
    sittings = forms.IntegerField(
        label=gettext_lazy("Sittings"),
        min_value=1,
        max_value=plans.MOST_SITTINGS,
        initial=plans.DEFAULT_SITTINGS,
        help_text=gettext_lazy("In all, with any that have been played. Everybody has one game in each."),
    )
    seating = forms.ChoiceField(
        label=gettext_lazy("Seating"),
        choices={"mixed": gettext_lazy("Mixed"), "standings": gettext_lazy("By the standings")},
        initial="mixed",
        required=False,
        help_text=gettext_lazy("By the standings, only the next sitting is planned, with the leaders at table 1."),
    )
    table_size = forms.IntegerField(
        label=gettext_lazy("Most at a table"),
        min_value=FEWEST_SEATS,
        max_value=MOST_SEATS,
        initial=USUAL_TABLE_SIZE,
        help_text=gettext_lazy("It is more only if a table would otherwise have fewer than three."),
    )
    variant = NameChoiceField(
        None, label=gettext_lazy("Rules"), to_field_name="slug", empty_label=None, initial=DEFAULT_VARIANT
    )

    def __init__(self, *args: Any, user: User, season: Season, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offer_ticks(self["players"], season.club)
        self.offer("variant", at_hand(Reader.of(user)))
        self.fields["date"].initial = evenings.tonight(season.club)
        if "played" not in self.initial:
            del self.fields["played"]
        if season.variant:
            del self.fields["variant"]

    def clean_seating(self) -> str:
        return str(self.cleaned_data["seating"] or "mixed")

    def clean_newcomers(self) -> list[str]:
        names = filter(None, map(tidy_name, self.cleaned_data["newcomers"].splitlines()))
        return [NameField(max_length=LONGEST_NAME).clean(name) for name in names]


SETTINGS_FORMS: dict[str, type[SeasonForm]] = {
    Season.Kind.BOTS: BotsSeasonForm,
    Season.Kind.PEOPLE: SeasonForm,
    Season.Kind.CHAMPIONSHIP: ChampionshipForm,
}
