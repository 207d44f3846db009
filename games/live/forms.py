"""The forms for opening and joining a live table."""

from itertools import cycle, islice
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy

from games.common import limits
from games.common.language import _
from games.live import lobby
from games.players import players
from games.players.bots import cards_named_by, description_of, games_of
from games.players.models import Entry, Player
from games.records.record import LONGEST_NAME
from games.rules.options import Rules
from games.rules.registry import GAMES, game_of
from games.rules.state import FEWEST_SEATS, MOST_SEATS
from games.site.forms import Form, NameChoiceField, NameField
from games.site.scopes import Reader
from games.spaces.models import Space
from games.variants.models import Variant
from games.variants.variants import at_hand

_PACES = {
    30: gettext_lazy("30 seconds"),
    60: gettext_lazy("1 minute"),
    300: gettext_lazy("5 minutes"),
    3600: gettext_lazy("1 hour"),
    24 * 3600: gettext_lazy("1 day"),
}
# The bots that make good company. A game that has none of them gets all of its own.
_COMPANY = ("counter", "reckoner", "threshold-6", "expert", "threshold-4", "threshold-8", "sampler")
# The other thresholds would only make the menu long. The API seats any bot.
_THRESHOLDS_OFFERED = ("threshold-4", "threshold-6", "threshold-8")


class JoinForm(Form):
    name = NameField(label=gettext_lazy("Your name at the table"), max_length=LONGEST_NAME)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user, last = user, lobby.people_played_as(user).first()
        self.fields["name"].initial = last.name if last else user.username[:LONGEST_NAME]

    def player(self) -> Player:
        """The user's person of that name, who is made if the name is new."""
        return players.person_called(self.user.space, self.cleaned_data["name"])[0]


class NewTableForm(JoinForm):
    variant = NameChoiceField(None, label=gettext_lazy("Variant"), to_field_name="slug", empty_label=None)
    seats = forms.IntegerField(
        label=gettext_lazy("Seats"), min_value=FEWEST_SEATS, max_value=MOST_SEATS, initial=4,
        help_text=gettext_lazy("Yours included."),
    )  # fmt: skip
    friends = forms.IntegerField(
        label=gettext_lazy("Friends"), min_value=0, initial=0,
        help_text=gettext_lazy("How many you will invite. You get a link to send."),
    )  # fmt: skip
    bot = NameChoiceField(
        None, label=gettext_lazy("Bots"), to_field_name="slug", required=False, empty_label=gettext_lazy("A mixture"),
        help_text=gettext_lazy("They take the other seats."),
    )  # fmt: skip
    move_seconds = forms.TypedChoiceField(
        label=gettext_lazy("Time for a move"), choices=_PACES.items(), coerce=int, initial=limits.DEFAULT_MOVE_SECONDS,
        help_text=gettext_lazy(
            "After that the passive move is made for you, such as standing. After two in a row the table stops "
            "waiting for you, and a game with only bots left is played to its end."
        ),
    )  # fmt: skip
    listed = forms.BooleanField(
        label=gettext_lazy("Let anybody take the open places, without the link"),
        help_text=gettext_lazy("Everybody can then see who is waiting here, until the game begins."),
        required=False,
    )

    def __init__(self, *args: Any, user: User, linked: Variant, **kwargs: Any) -> None:
        """`linked` is the variant that the address names, which may be another user's."""
        super().__init__(*args, user=user, initial={"variant": linked.slug}, **kwargs)
        reader = Reader.of(user)
        self._variants = at_hand(reader, also=linked.pk)
        bots = Player.objects.visible_to(reader).filter(
            space__in=[Space.SITE, user.space.pk], kind__in=Player.AUTOMATIC
        )
        bots = bots.exclude(kind=Player.Kind.LOCAL)
        self._bots = bots.exclude(Q(slug__startswith="threshold-", space=Space.SITE) & ~Q(slug__in=_THRESHOLDS_OFFERED))
        self.offer("variant", self._variants)
        self.offer("bot", bots if self.is_bound else self._bots.order_by("pk"))

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("friends", 0) >= data.get("seats", MOST_SEATS):
            self.add_error("friends", _("Leave a seat for yourself."))
        if data.get("bot") and data.get("variant") and data["variant"].game not in games_of(data["bot"]):
            bot, game = data["bot"].shown_name, GAMES[data["variant"].game].label
            self.add_error("bot", _("{bot} does not play {game}. Choose another.", bot=bot, game=game))

    def seating(self) -> list[Entry | None]:
        """The user, the open seats, then the bots."""
        data = self.cleaned_data
        bots = [data["bot"]] if data["bot"] else self._company(data["variant"].rules)
        company = islice(cycle(map(Entry, bots)), data["seats"] - data["friends"] - 1)
        return [Entry(self.player()), *[None] * data["friends"], *company]

    def for_its_script(self) -> dict[str, Any]:
        """What goes with which variant, so that only that is offered."""
        return {
            "variants": {
                each.slug: {
                    "game": each.game,
                    "rules": reverse("variant", args=[each.slug]) if each.rules.is_own else "",
                    "fewest": sizes[0],
                    "most": sizes[-1],
                }
                for each in self._variants
                for sizes in [game_of(each.rules).table_sizes]
            },
            "bots": {each.slug: {"games": list(games_of(each)), "about": _about(each)} for each in self._bots},
        }

    def _company(self, rules: Rules) -> list[Player]:
        able = {
            bot.slug: bot
            for bot in self._bots.filter(space=Space.SITE).order_by("pk")
            if rules.game in games_of(bot) and not rules.pack.lacking(cards_named_by(bot))
        }
        return [able[slug] for slug in _COMPANY if slug in able] or list(able.values())


def _about(bot: Player) -> str:
    return description_of(bot) if bot.is_built_in else _("A bot of your own.")
