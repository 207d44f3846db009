"""From the names in a file to its importer's people."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cached_property

from django.contrib.auth.models import User
from msgspec import Struct

from games.catalog import aliases, players
from games.catalog.players import name_key
from games.models import Change, Player

# The search for a misspelt name takes time as the product of these.
_NEW_NAMES_CHECKED = 100
_NAMES_COMPARED = 500


class NewPerson(Struct):
    """A name that was not known. `resembles` is the slug of a person whose name it may be a misspelling of."""

    name: str
    slug: str
    resembles: str | None = None


class Roster:
    def __init__(self, owner: User, taken_as: Mapping[str, Player], warn: Callable[[str], None]) -> None:
        """`taken_as` has the names that the importer has said to be somebody's."""
        self.owner, self._taken_as, self._warn = owner, taken_as, warn
        self.new_people: list[NewPerson] = []
        self._known: dict[str, Player | None] = {name_key(name): player for name, player in taken_as.items()}
        self._new: dict[str, Player] = {}
        self._new_slugs: set[str] = set()
        self._unannounced: list[int] = []

    def known(self, name: str | None) -> Player | None:
        """Whom the name meant before this import."""
        if name is None:
            return None
        if (key := name_key(name)) not in self._known:
            self._known[key] = players.known_person(self.owner, name)
        return self._known[key]

    def take_as(self, name: str, player: Player) -> None:
        """For the rest of this file only."""
        self._known[name_key(name)] = player

    def player_id(self, name: str | None, *, dry_run: bool) -> int:
        """A new name becomes a person, except in a dry run. A seat that was never filled gets 0."""
        if name is None:
            return 0
        if not (player := self.known(name) or self._new.get(name_key(name))):
            player = players.unsaved_player(self.owner, name, beside=self._new_slugs)
            self._new_slugs.add(player.slug)
            self._note_new(player)
            self._new[player.name_key] = player
            if not dry_run:
                player.save()
                self._unannounced.append(player.pk)
        return player.pk or 0

    def announce(self) -> None:
        """Tell the feed of the people who have been saved since the last time."""
        Change.objects.note(Change.Type.PLAYER_CHANGED, self._unannounced)
        self._unannounced = []

    def save_aliases(self) -> None:
        for name, player in self._taken_as.items():
            aliases.add(player, name=name, name_key=name_key(name))
        Change.objects.note(Change.Type.PLAYER_CHANGED, {player.pk for player in self._taken_as.values()})

    @cached_property
    def _slugs_by_name(self) -> dict[str, str]:
        people = self.owner.players.filter(kind=Player.Kind.PERSON, anonymous=False).order_by("-pk")
        return dict(people.values_list("name", "slug")[:_NAMES_COMPARED])

    def _note_new(self, player: Player) -> None:
        self.new_people.append(new := NewPerson(player.name, player.slug))
        if bot := self.owner.players.filter(name_key=player.name_key).first():
            self._warn(
                f"{player.name!r} is also the name of your bot {bot.slug}. A bot is credited only with games that it "
                f"played here, so these count for a new person, {player.slug}."
            )
        elif len(self.new_people) <= _NEW_NAMES_CHECKED:
            for name in get_close_matches(player.name, self._slugs_by_name, n=1, cutoff=0.66):
                new.resembles = self._slugs_by_name[name]
                self._warn(f"{player.name!r} is a new player. Is it {name!r}, misspelt?")
            self._slugs_by_name[player.name] = player.slug
