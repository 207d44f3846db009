"""What a request gives to make a tournament, or to filter the list of them."""

from collections import Counter
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from games.common import limits
from games.common.alphabet import alphabetical
from games.common.language import _
from games.common.text import near_match, quoted
from games.players.fields import EntryName
from games.rules.registry import DEFAULT_VARIANT
from games.site.inputs import MOST_IN_A_MENU, CountedList, Id, Input, Moment, Paged, Text
from games.site.scopes import Reader
from games.spaces.fields import ClubSlug, OwnerName
from games.variants.fields import VariantSlug
from games.variants.variants import preset
from tournaments.runs.creating import MOST_ENTRANTS, MOST_GAMES, MOST_UNSTORED_GAMES, Settings
from tournaments.runs.models import LONGEST_NAME, Setup, Tournament
from tournaments.schedules.models import Schedule


class SetupInput(Input):
    name = Text(max_length=LONGEST_NAME, help_text="What pages call it.")
    entrants = CountedList(
        child=EntryName(),
        max_length=MOST_ENTRANTS,
        help_text="Enough bots for a table, up to 200, each a slug or `slug@VERSION`. One may enter more than once.",
    )
    games = serializers.IntegerField(
        min_value=1,
        max_value=MOST_UNSTORED_GAMES,
        help_text=f"Tables in all; rounded up to whole blocks. At most {MOST_GAMES:,} if they are kept.",
    )
    variant = VariantSlug(required=False, help_text=f"By default `{DEFAULT_VARIANT}`.")
    table_size = serializers.IntegerField(
        required=False, help_text="By default the number of entrants where the game allows it, or else 6."
    )
    pairing = serializers.ChoiceField(
        [key for key, _label in Setup.OFFERED_PAIRINGS],
        required=False,
        help_text="By default `league`. In a `knockout` the better half of each table goes on.",
    )
    rank_by = serializers.ChoiceField(
        Setup.RankBy.values,
        required=False,
        help_text="By default `mean_net`, since always buying back in wins most games and loses money.",
    )
    keep = serializers.ChoiceField(
        Setup.Keep.values, required=False, help_text="With `totals` no game is stored. By default `games`."
    )
    move_seconds = serializers.IntegerField(
        min_value=1, max_value=limits.MOVE_SECONDS, required=False, help_text="For remote bots; by default 10."
    )


class Rerun(Input):
    seed = Text(max_length=200, trim_whitespace=False, required=False, help_text="By default 128 secret bits.")


class NewTournament(SetupInput, Rerun):
    starts_at = Moment(required=False, help_text="By default now. With a time that has passed, it starts at once.")


def take(body: dict[str, Any], *names: str) -> dict[str, Any]:
    """Move those of these fields that were given out of the body."""
    return {name: body.pop(name) for name in names if name in body}


def settings_from(body: dict[str, Any]) -> Settings:
    return Settings(**{**body, "variant": body.get("variant") or preset()})


class TournamentFilter(Paged):
    status = serializers.ChoiceField(Tournament.Status.values, required=False, help_text="Only those in this state.")
    variant = VariantSlug(required=False, help_text="Only those of this variant.")
    schedule = Id(required=False, help_text="Only this schedule's runs.")
    club = ClubSlug(source="space", required=False, help_text="The club whose rounds they are.")
    owner = OwnerName(source="created_by__space", required=False, help_text="Who made or started them.")


class SchedulesCalled(serializers.Field[list[int], str, str, Any]):
    """The ids of the schedules that a filter means. A number is an id."""

    def to_internal_value(self, data: Any) -> list[int]:
        text = str(data).strip()
        if text.isdecimal():
            return [Id().to_internal_value(text)]
        # SQLite folds only ASCII, so the case is compared here.
        names = dict(Schedule.objects.visible_to(self.context["reader"]).values_list("pk", "name"))
        exact = [key for key, name in names.items() if name.casefold() == text.casefold()]
        if found := exact or [key for key, name in names.items() if text.casefold() in name.casefold()]:
            return found
        hint = near_match(text, names.values())
        raise ValidationError(_("There is no schedule {name}{hint}.", name=quoted(text), hint=hint), "invalid")

    def menu(self, reader: Reader) -> list[tuple[str, str]]:
        """Empty if there are too many to choose from. The page then has a box for a name."""
        rows = list(Schedule.objects.visible_to(reader).order_by("-pk").values_list("pk", "name")[: MOST_IN_A_MENU + 1])
        if len(rows) > MOST_IN_A_MENU:
            return []
        uses = Counter(name for _key, name in rows)
        labelled = [(str(key), name if uses[name] == 1 else f"{name} ({key})") for key, name in rows]
        return sorted(labelled, key=lambda each: alphabetical(each[1]))


class StatusChoice(serializers.ChoiceField):
    def menu(self, reader: Reader) -> list[tuple[str, str]]:
        """Swedish has other forms of these words for a tournament than for a table."""
        return [(status.value, str(status.label)) for status in Tournament.Status]


class ListFilter(TournamentFilter):
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            "status": StatusChoice(Tournament.Status.values, required=False),
            "schedule": SchedulesCalled(source="schedule__in", required=False),
        }
