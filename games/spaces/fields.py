"""A space in a body or a query string."""

from rest_framework import serializers

from games.common.language import gettext_noop
from games.site.db.alphabet import Alphabetical
from games.site.inputs import BySlug, Zone, menu_of
from games.site.scopes import Reader
from games.spaces import spaces
from games.spaces.models import Space

# An id that no space has.
_NOBODY = 2**62


class ClubSlug(BySlug):
    refusal = gettext_noop("There is no club {name}{hint}.")

    def find(self, slug: str, reader: Reader) -> Space | None:
        return Space.clubs(reader).filter(slug=slug).first()

    def menu(self, reader: Reader) -> list[tuple[str, str]]:
        return menu_of(Space.clubs(reader).order_by(Alphabetical("name"), "pk"), str)


class OwnerName(BySlug):
    """For a filter: the id of a space. Only staff are told that nobody has the name. For others it matches nothing."""

    refusal = gettext_noop("There is no user {name}{hint}.")

    def find(self, slug: str, reader: Reader) -> int | None:
        return spaces.id_of_owner(slug) or (None if reader.sees_everything else _NOBODY)


def visibility_field() -> serializers.ChoiceField:
    return serializers.ChoiceField(
        Space.Visibility.values, required=False, help_text="Who may see its games and people."
    )


def zone_field() -> Zone:
    return Zone(required=False, help_text="The IANA time zone that gives the games played here their `day`.")
