"""The forms for a tournament, with the box of entrants. The site and the admin share them."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy

from games.bots.names import bot_name, slug_called
from games.bots.registry import installed_bots
from games.common.errors import InvalidError, RefusalError
from games.common.language import _, gettext_noop, listed
from games.common.times import zone_called
from games.players.bots import descriptions, games_of
from games.players.models import Entry, Player
from games.players.players import entry_called
from games.rules.registry import GAMES
from games.site.scopes import OPERATOR, Reader
from games.variants.models import Variant
from games.variants.variants import at_hand, preset
from tournaments.runs import describing
from tournaments.runs.creating import MOST_ENTRANTS, Settings, create_tournament
from tournaments.runs.models import Setup, Tournament
from tournaments.schedules.models import Schedule
from tournaments.scoring.pairing import plan

_MOST_OF_USERS = 200
_KINDS: dict[str, str] = {
    Player.Kind.POLICY: gettext_noop("A policy by {owner}, in version {version}."),
    Player.Kind.SCRIPT: gettext_noop("A script by {owner}, in version {version}."),
    Player.Kind.NETWORK: gettext_noop("A network by {owner}, in version {version}."),
    Player.Kind.REMOTE: gettext_noop("A remote bot, which plays only while {owner} has it running."),
}
SETUP = ("name", "variant", "bots", "pairing", "table_size", "games", "rank_by", "keep", "move_seconds")
_ZONE = "zone_of_start"
_ASKED_ABOUT = "past_start"
_WITH_HIDDEN = '{}<input type="hidden" name="{}" value="{}">'
# A start that was "now" as it was typed needs no question.
_TIME_TO_FILL_IN = timedelta(minutes=5)


@dataclass
class Offer:
    slug: str
    name: str
    about: str
    games: list[str]

    @property
    def plays(self) -> str:
        if len(self.games) == len(GAMES):
            return _("It plays every game.")
        return _("It plays {games}.", games=listed([GAMES[game].label for game in self.games]))


class EntrantsBox(forms.Textarea):
    """`user` is the one in whose name the bots are entered."""

    template_name = "runs/entrants_box.html"
    user: User

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        bots = Player.objects.visible_to(Reader(self.user.pk)).filter(kind__in=_KINDS)
        latest = list(bots.select_related("space").order_by("-pk")[: _MOST_OF_USERS + 1])
        offers = [*_built_in(), *map(_of_a_user, latest[:_MOST_OF_USERS])]
        return super().get_context(name, value, attrs) | {"offers": offers, "has_more": len(latest) > _MOST_OF_USERS}


def _built_in() -> list[Offer]:
    about = descriptions()
    return [
        Offer(slug, bot_name(slug), about[slug], [game for game in GAMES if game in bot.games])
        for slug, bot in installed_bots().items()
    ]


def _of_a_user(bot: Player) -> Offer:
    about, games = _(_KINDS[bot.kind], owner=bot.owner, version=bot.version), games_of(bot)
    return Offer(bot.slug, bot.name, about, [game for game in GAMES if game in games])


class EntrantsField(forms.CharField):
    def clean(self, value: Any) -> list[Entry]:
        names = list(map(slug_called, super().clean(value).replace(",", " ").split()))
        try:
            # One too many is enough to have them refused.
            entries = {name: entry_called(name, OPERATOR) for name in list(dict.fromkeys(names))[: MOST_ENTRANTS + 1]}
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return [entries[name] for name in names if name in entries]


class VariantMenu(forms.Select):
    """Each option says what game it is of, for the script that narrows the bots."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        if value:
            option["attrs"]["data-game"] = value.instance.game
        return option


class VariantField(forms.ModelChoiceField):  # type: ignore[type-arg]
    widget = VariantMenu

    def label_from_instance(self, obj: Any) -> str:
        return str(obj.label) if obj.is_preset else f"{obj.label} ({obj.slug})"


class SetupForm(forms.ModelForm[Any]):
    variant = VariantField(
        Variant.objects.unscoped().order_by("pk"),
        label=gettext_lazy("Variant"),
        empty_label=None,
        help_text=Setup._meta.get_field("variant").help_text,
    )
    bots = EntrantsField(
        label=gettext_lazy("Entrants"),
        widget=EntrantsBox({"rows": 3, "autocapitalize": "none", "spellcheck": "false"}),
        help_text=gettext_lazy(
            "Add them from the list, or write their slugs with spaces or commas between. One may come more than once, "
            "and slug@2 enters version 2 of a bot."
        ),
    )
    # The fields that the site's pages fold away until they are asked for.
    rare: tuple[str, ...] = ("table_size", "rank_by", "keep", "move_seconds", "seed", "keep_runs", "skip_while_running")
    settings: Settings
    # The admin, which makes its forms itself, sets this on the class.
    user: User

    class Media:
        js = (forms.Script("tournaments/setup.js", type="module"),)

    def __init__(self, *args: Any, user: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user or self.user
        self.fields["keep"].required = False
        pairing: Any = self.fields["pairing"]
        pairing.choices = Setup.OFFERED_PAIRINGS
        self.fields["bots"].widget.user = self.instance.created_by or self.user
        if not self.instance.pk:
            self.fields["variant"].initial = preset()
        if not self.is_bound:
            menu: Any = self.fields["variant"]
            latest = Variant.objects.unscoped().order_by("-pk").values("pk")[:_MOST_OF_USERS]
            usual = at_hand(Reader.of(self.user), also=self.instance.variant_id)
            menu.queryset = menu.queryset.filter(Q(pk__in=latest) | Q(pk__in=usual))
        games = self.fields["games"]
        games.help_text = format_html(
            '{}<br>{}<output id="advice" for="id_variant id_bots id_pairing id_table_size id_games" data-address="{}">'
            "</output>",
            games.help_text,
            _(
                "For a sure result a league needs 400 games for each entrant under Classic rules, and twice as many "
                "for each seat above six. It needs 200 with two chances to re-enter, and 100 with no re-entry. With "
                "fewer the standings are provisional. Close rivals need more: four times the games halve the margin "
                "of error."
            ),
            reverse("admin:tournaments_tournament_advice"),
        )

    @property
    def has_rare_errors(self) -> bool:
        return any(name in self.errors for name in self.rare)

    def clean_keep(self) -> str:
        return self.cleaned_data["keep"] or Setup.Keep.GAMES

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        given = {"entrants" if name == "bots" else name: self.cleaned_data[name] for name in SETUP}
        try:
            self.settings = self.check(Settings(**given))
        except RefusalError as refusal:
            self.add_error("bots" if refusal.field == "entrants" else refusal.field, str(refusal))

    def check(self, settings: Settings) -> Settings:
        raise NotImplementedError


class TournamentForm(SetupForm):
    """Its start is read in the zone that it named, even if the browser has told of another since."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.zone = zone_called(self.data.get(_ZONE, "")) or timezone.get_current_timezone()
        start: Any = self.fields["starts_at"]
        for box, label in zip(start.widget.widgets, (_("Day of the start"), _("Time of the start")), strict=True):
            box.attrs["aria-label"] = label
        start.help_text = format_html(
            _WITH_HIDDEN,
            _("The time is read in the zone {zone}. Leave both boxes empty to start now.", zone=self.zone),
            _ZONE,
            self.zone,
        )

    def full_clean(self) -> None:
        with timezone.override(self.zone):
            super().full_clean()

    def check(self, settings: Settings) -> Settings:
        settings.check_may_enter(self.user)
        checked = settings.checked(seed=self.cleaned_data["seed"])
        self._ask_about_a_past_start()
        return checked

    def _ask_about_a_past_start(self) -> None:
        """It is more often a slip than a wish to start now. The question comes last, so that it is not overlooked."""
        start, now = self.cleaned_data["starts_at"], timezone.now()
        if start is None or start > now:
            return
        if now - start > _TIME_TO_FILL_IN and self.data.get(_ASKED_ABOUT) != start.isoformat():
            field = self["starts_at"]
            field.help_text = format_html(_WITH_HIDDEN, field.help_text, _ASKED_ABOUT, start.isoformat())
            reason = _("That time has passed. Change it, or save again to start the tournament now.")
            raise InvalidError(reason, code="invalid", field="starts_at")
        self.cleaned_data["starts_at"] = None

    def create(self) -> Tournament:
        given = {name: self.cleaned_data[name] for name in ("seed", "starts_at")}
        return create_tournament(self.settings, by=self.user, **given)


class TournamentPageForm(TournamentForm):
    starts_at = forms.SplitDateTimeField(
        label=gettext_lazy("Starts"),
        required=False,
        widget=forms.SplitDateTimeWidget(date_attrs={"type": "date"}, time_attrs={"type": "time"}),
    )

    class Meta:
        model = Tournament
        fields = (*SETUP, "starts_at", "seed")


class Draft(forms.Form):
    """A form as far as it is filled in."""

    variant = forms.ModelChoiceField(Variant.objects.unscoped())
    bots = EntrantsField()
    pairing = forms.ChoiceField(choices=Setup.OFFERED_PAIRINGS)
    rank_by = forms.ChoiceField(choices=Setup.RankBy.choices)
    table_size = forms.IntegerField(required=False)
    games = forms.IntegerField(required=False, min_value=1)

    def advice(self) -> str:
        """What it would be, and how many games it needs. Empty until that can be said."""
        if not self.is_valid():
            return ""
        given = dict(self.cleaned_data)
        games, entrants = given.pop("games"), given.pop("bots")
        try:
            settings = Settings(name="", entrants=entrants, games=1, **given).checked()
        except RefusalError as refusal:
            return str(refusal)
        count, size, pairing = len(entrants), settings.table_size or 0, settings.pairing
        needed = describing.games_for_a_sure_result(pairing, count, size, settings.variant.rules)
        sentences = [
            describing.of_setup(Schedule(pairing=pairing, rank_by=settings.rank_by), count, size),
            _("For a sure result it needs at least {count:,} games.", count=needed),
        ]
        if games and games <= settings.most_games:
            played = plan(pairing, entrants=count, table_size=size, games=games).games
            sentences.append(
                _("It will play {count:,}, which is enough.", count=played)
                if played >= needed
                else _("It will play {count:,}, which is too few.", count=played)
            )
        return " ".join(sentences)
