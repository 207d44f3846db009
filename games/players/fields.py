"""A player in a body or a query string."""

from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from games.bots.names import bot_name
from games.common.errors import InvalidError
from games.common.language import _, either, gettext_noop
from games.common.text import is_printable, quoted
from games.players.aliases import player_of
from games.players.finding import player_met, players_called, players_like
from games.players.models import Entry, Player
from games.players.players import entry_called
from games.site.inputs import NamedSlug
from games.site.scopes import Reader
from games.spaces.models import Space


class PlayerSlug(NamedSlug):
    refusal = gettext_noop("There is no player {name}{hint}.")
    suggests = "players"

    def find(self, slug: str, reader: Reader) -> Player | None:
        return player_of(slug, reader)

    def called(self, name: str, reader: Reader) -> list[Player]:
        return players_called(name, Player.objects.visible_to(reader))

    def like(self, name: str, reader: Reader) -> list[Player]:
        return players_like(name, Player.objects.visible_to(reader))

    def described(self, found: Player) -> str:
        return bot_name(found.label) if found.is_built_in else super().described(found)

    def why_not(self, data: Any, reader: Reader) -> str:
        is_a_name = isinstance(data, str) and is_printable(data)
        if called := is_a_name and self.called(data, reader):
            slugs = either([repr(each.slug) for each in called])
            return _("{name} is a name. Give the player's slug: {slugs}.", name=quoted(data), slugs=slugs)
        return super().why_not(data, reader)

    def built_in(self) -> Iterable[str]:
        return Player.objects.of(Space.SITE).values_list("slug", flat=True)


class PlayerMet(PlayerSlug):
    """For a filter, which also takes anybody from a game that the reader may see."""

    def find(self, slug: str, reader: Reader) -> Player | None:
        return player_met(slug, reader)


@extend_schema_field({"type": "string"})
class EntryName(serializers.Field[Entry, str, str, Any]):
    """A player's slug, or `slug@VERSION` for an earlier version of a bot."""

    def to_internal_value(self, data: Any) -> Entry:
        try:
            return entry_called(str(data), self.context["reader"])
        except InvalidError as error:
            raise ValidationError(str(error), error.code) from None
