"""Choosing among a space's people, and renaming or merging one."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy

from games.common import limits
from games.common.language import _
from games.players import players
from games.players.aliases import names_of
from games.players.models import Player
from games.records.record import LONGEST_NAME
from games.site.db.alphabet import Alphabetical
from games.site.forms import Form, NameChoiceField, NameField
from games.site.scopes import OPERATOR
from games.site.stale_forms import KeepingOthersChanges
from games.spaces.models import Space
from games.tables.models import Seat, Table

MOST_LISTED = 200
_LATEST_TABLES = 200


class PersonField(NameChoiceField):
    """From a list, or else by name."""

    _typed_for: Space | None = None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(None, to_field_name="slug", **kwargs)

    def offer_people_of(self, space: Space, *, but: Player | None = None) -> None:
        people = players.people_of(space).exclude(pk=but.pk if but else 0)
        self.queryset = people.order_by(Alphabetical("name"), "pk")
        if _are_too_many(people):
            self._typed_for, self.widget, self.help_text = space, forms.TextInput(), _("Type their name.")
            self.error_messages["invalid_choice"] = _("Nobody else here has that name.")

    def prepare_value(self, value: Any) -> Any:
        return value.name if self._typed_for and isinstance(value, Player) else super().prepare_value(value)

    def to_python(self, value: Any) -> Any:
        named = self._typed_for and value and players.known_person(self._typed_for, value)
        return super().to_python(named.slug if named else value)


class PeopleField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    """A tick for each, or else for those who played last."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(None, to_field_name="slug", widget=forms.CheckboxSelectMultiple({"class": "ticks"}), **kwargs)


def offer_ticks(ticks: forms.BoundField, space: Space) -> None:
    """For a PeopleField. Whoever is ticked already is always listed."""
    field: Any = ticks.field
    field.queryset = listed = players.people_of(space).order_by(Alphabetical("name"), "pk")
    if _are_too_many(listed):
        tables = Table.objects.of(space).order_by("-history_key")[:_LATEST_TABLES]
        seated = (
            Seat.objects.visible_to(OPERATOR)
            .filter(table__in=tables)
            .order_by("-table")
            .values_list("player", flat=True)
        )
        listed = listed.filter(Q(pk__in=list(dict.fromkeys(seated))[:MOST_LISTED]) | Q(slug__in=ticks.value() or ()))
        ticks.help_text = _("Only those who played last are listed.")
    field.widget.choices = list(listed.values_list("slug", "name"))


def _are_too_many(people: QuerySet[Player]) -> bool:
    return people.order_by()[MOST_LISTED:].exists()


class MergeForm(Form):
    into = PersonField(empty_label=gettext_lazy("Choose…"))

    def __init__(self, *args: Any, player: Player, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        into: Any = self.fields["into"]
        into.offer_people_of(player.space, but=player)
        into.label = _("{name} is the same person as", name=player.name)


class NamesForm(KeepingOthersChanges, Form):
    name = NameField(label=gettext_lazy("Name"), max_length=LONGEST_NAME)
    aliases = forms.CharField(
        label=gettext_lazy("Also written"),
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text=gettext_lazy("Other names that mean this person in an import, one on each line."),
    )
    anonymous = forms.BooleanField(
        label=gettext_lazy("Take the name away instead, everywhere and for good"), required=False
    )

    def __init__(self, *args: Any, player: Player) -> None:
        super().__init__(*args, initial={"name": player.name, "aliases": "\n".join(names_of(player))})

    def clean_aliases(self) -> list[str]:
        lines = list(filter(None, map(str.strip, self.cleaned_data["aliases"].splitlines())))
        if len(lines) > limits.ALIASES_A_PLAYER:
            raise forms.ValidationError(_("A player may have {most} other names.", most=limits.ALIASES_A_PLAYER))
        return [self.fields["name"].clean(line) for line in lines]
