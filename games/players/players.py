"""Making, changing and finding players."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from games.accounts import permissions
from games.activity import actions
from games.bots.registry import installed_bot, split_version
from games.common.errors import InvalidError
from games.common.language import _, translatable
from games.common.text import is_printable, near_match, quoted, tidy_name
from games.feed import changes
from games.players import anonymity, elsewhere, labels, uploads
from games.players.aliases import add as add_alias
from games.players.aliases import names_of, player_of
from games.players.bots import games_of, version_of
from games.players.models import Alias, Entry, Player
from games.rules.registry import GAMES
from games.site import versions
from games.site.scopes import Reader
from games.spaces import quotas, spaces
from games.spaces.models import Space, is_published
from games.spaces.spaces import free_slugs, own_slug

# Sent with the `player`, which has just become private or public.
privacy_changed = Signal()


def name_key(name: str) -> str:
    return tidy_name(name).casefold()


def create_player(
    *,
    space: Space,
    name: str,
    kind: str = Player.Kind.PERSON,
    source: uploads.Source | None = None,
    games: list[str] | None = None,
    version: int | None = None,
    private: bool | None = None,
) -> Player:
    """A bot is private unless it is said not to be. Only a remote bot states its `version`."""
    uploads.check_is_of_kind(source, kind)
    _check_kind_suits(space, kind)
    _check_name_is_free(space, name)
    upload = None if source is None else uploads.tried(source, games or GAMES)
    with transaction.atomic():
        spaces.lock(space)
        if kind != Player.Kind.PERSON:
            quotas.check_room_for_a_bot(space)
        player = _new_player(space, name, kind)
        private = kind != Player.Kind.PERSON if private is None else private
        _set_up_bot(player, upload=upload, games=games, version=version, private=private)
        changes.note_changed(player)
    return player


def people_of(space: Space) -> QuerySet[Player]:
    return Player.objects.of(space).filter(kind=Player.Kind.PERSON)


def known_person(space: Space, name: str) -> Player | None:
    return known_people(space, [key := name_key(name)]).get(key)


def known_people(space: Space, keys: Collection[str]) -> dict[str, Player]:
    """By name key, the space's person who has that name, or else that alias. A bot of that name is somebody else."""
    found = {each.name_key: each for each in people_of(space).filter(name_key__in=keys)}
    aliases = Alias.objects.filter(player__space=space, player__kind=Player.Kind.PERSON).select_related("player")
    others = aliases.filter(name_key__in=set(keys) - found.keys()).order_by("pk")
    return {alias.name_key: alias.player for alias in others} | found


def person_called(space: Space, name: str) -> tuple[Player, bool]:
    """The person, and whether they are new."""
    if found := known_person(space, name):
        return found, False
    with transaction.atomic():
        changes.note_changed(person := _new_player(space, name, Player.Kind.PERSON))
    return person, True


def hold(players: Iterable[Player]) -> dict[int, Player]:
    """By id, those of them that are not built in, kept from being merged or removed until this transaction ends."""
    wanted = {player.pk: player for player in players if not player.is_built_in}
    held = Player.objects.unscoped().select_for_update(no_key=True).filter(pk__in=wanted).order_by("pk").in_bulk()
    for player_id in wanted.keys() - held.keys():
        raise InvalidError(
            _("There is no player {slug!r} any more.", slug=wanted[player_id].slug), code="does_not_exist"
        )
    return {key: versions.locked(player) for key, player in held.items()}


def change_player(
    player: Player,
    *,
    by: User,
    name: str | None = None,
    kind: str | None = None,
    anonymous: bool = False,
    aliases: Sequence[str] | None = None,
    source: uploads.Source | None = None,
    games: list[str] | None = None,
    version: int | None = None,
    private: bool | None = None,
    keep_old_name: bool = True,
) -> Player:
    """Change what is given. A `source` that differs from the latest makes a new version.

    A person's old name becomes an alias. The slug stays, except that an anonymous player's must lose the name.
    """
    permissions.check_may_change_player(by, player)
    upload = None
    if source is not None:
        uploads.check_is_of_kind(source, player.kind)
        upload = uploads.tried(source, games or games_of(player))
    is_known_to_imports = anonymous or Player.Kind.PERSON in (player.kind, kind)
    with spaces.changing(player.space) if is_known_to_imports else transaction.atomic():
        player = hold([player])[player.pk]
        before, old_aliases = copy(player), names_of(player)
        _rename(player, name, anonymous=anonymous)
        if aliases is not None:
            _set_aliases(player, aliases)
        if keep_old_name and not before.anonymous and player.kind == Player.Kind.PERSON:
            add_alias(player, name=before.name, name_key=before.name_key)
        _note_names(player, before, old_aliases, by)
        if kind is not None:
            _change_kind(player, kind)
        _set_up_bot(player, upload=upload, games=games, version=version, private=private)
        if player.games != before.games:
            elsewhere.changing_games.send(Player, player=player)
        if anonymous or any(each is not None for each in (name, kind, aliases, source, games, version, private)):
            changes.note_changed(player, before=before)
        if player.private != before.private:
            privacy_changed.send(Player, player=player)
    return player


@transaction.atomic
def note_local_class(space: Space, name: str, *, source: str, games: list[str]) -> Player:
    """The private player under which a class from a local file is counted. A changed file is a new version."""
    player = Player.objects.of(space).filter(name_key=name_key(name), kind=Player.Kind.LOCAL).first()
    player = player or _new_player(space, name, Player.Kind.LOCAL)
    player.private, player.games = True, games
    if not player.version or version_of(player).script != source:
        uploads.add_version(player, script=source)
        changes.note_changed(player)
    player.save()
    return player


def entry_called(name: str, reader: Reader, *, field: str | None = None) -> Entry:
    """The player that a slug names, or the version of a bot that `slug@VERSION` does."""
    slug, version = split_version(name)
    player = player_of(slug, reader) if is_printable(name) else None
    if player is None:
        built_in = Player.objects.of(Space.SITE).values_list("slug", flat=True)
        raise InvalidError(
            _("There is no player {slug}{hint}.", slug=quoted(slug), hint=near_match(slug, built_in)),
            code="does_not_exist",
            field=field,
        )
    if version is not None and not _has_version(player, version):
        lacking = _("{slug!r} has no version {version} to play.", slug=slug, version=version)
        latest = _("Its latest is {version}.", version=player.version)
        advice = latest if player.is_automatic else _("It is named by its slug alone.")
        raise InvalidError(f"{lacking} {advice}", code="no_such_version", field=field)
    return Entry(player, version)


def _has_version(player: Player, version: int) -> bool:
    if player.kind == Player.Kind.BOT:
        return installed_bot(player.slug, version) is not None
    return player.is_automatic and player.versions.filter(version=version).exists()


def unsaved_players(space: Space, names: Sequence[str], kind: str = Player.Kind.PERSON) -> list[Player]:
    return [
        Player(space=space, kind=kind, slug=slug, name=tidy_name(name), name_key=name_key(name))
        for name, slug in zip(names, _free_slugs(space, names), strict=True)
    ]


def copy_person(person: Player, *, space: Space) -> Player:
    """The same person with no games, for another space. Aliases that mean somebody else there are left out."""
    (twin,) = unsaved_players(space, [person.name])
    twin.anonymous = person.anonymous
    _save(twin)
    for name in person.aliases.order_by("pk").values_list("name", flat=True):
        if not known_person(space, name):
            add_alias(twin, name=name, name_key=name_key(name))
    return twin


def _new_player(space: Space, name: str, kind: str) -> Player:
    _save(player := unsaved_players(space, [name], kind)[0])
    return player


def _free_slugs(space: Space, names: Sequence[str]) -> list[str]:
    return free_slugs([own_slug(space, name, fallback="player") for name in names], Player, Alias)


def _check_kind_suits(space: Space, kind: str) -> None:
    if kind != Player.Kind.PERSON and space.is_a_club:
        raise InvalidError(_("A club's roster has only people. A bot is a member's own."), code="invalid", field="kind")


def _check_name_is_free(space: Space, name: str) -> None:
    if Player.objects.of(space).filter(name_key=name_key(name)).exists():
        raise _name_taken(name)


def _save(player: Player) -> None:
    """For a player whose name or kind is new."""
    try:
        with transaction.atomic():
            player.save()
            labels.settle(player)
    except IntegrityError:
        raise _name_taken(player.name) from None


def _name_taken(name: str) -> InvalidError:
    return InvalidError(
        _("There is a player called {name!r} already.", name=tidy_name(name)), code="unique", field="name"
    )


def _rename(player: Player, name: str | None, *, anonymous: bool) -> None:

    if anonymous and name is not None:
        raise InvalidError(_("An anonymous player cannot be given a name."), code="invalid", field="name")
    if anonymous:
        anonymity.take_name_away(player)
    if name is not None:
        if name_key(name) != player.name_key:
            _check_name_is_free(player.space, name)
            if player.kind == Player.Kind.PERSON:
                _check_means_nobody_else(player, name, field="name")
            player.aliases.filter(name_key=name_key(name), slug=None).delete()
        player.anonymous, player.name, player.name_key = False, tidy_name(name), name_key(name)
        _save(player)


def _set_aliases(player: Player, names: Sequence[str]) -> None:
    wanted = {name_key(name): tidy_name(name) for name in names}
    if wanted and (player.anonymous or player.kind != Player.Kind.PERSON):
        raise InvalidError(_("Only a person who has a name can have aliases."), code="invalid", field="aliases")
    player.aliases.exclude(name_key__in=[*wanted, player.name_key]).delete()
    kept = set(player.aliases.values_list("name_key", flat=True))
    for key, name in wanted.items():
        if key not in kept:
            _check_means_nobody_else(player, name, field="aliases")
            add_alias(player, name=name, name_key=key)


def _check_means_nobody_else(player: Player, name: str, *, field: str) -> None:
    if (other := known_person(player.space, name)) not in (None, player):
        reason = _(
            "{name!r} means {other} already. Merge them, or take it out of their aliases.", name=name, other=other
        )
        raise InvalidError(reason, code="unique", field=field)


def _note_names(player: Player, before: Player, old_aliases: list[str], by: User) -> None:
    if player.anonymous:
        if not before.anonymous:
            actions.note(player.space_id, by, "anonymise", translatable("Took a player's name away."))
        return
    undo = {"name": before.name, "aliases": old_aliases, "now": player.name, "aliases_now": names_of(player)}
    if player.name != before.name:
        text = translatable("Renamed {old} to {new}.", old=before.name, new=player.name)
    elif undo["aliases_now"] != old_aliases:
        text = translatable("Changed the other names of {name}.", name=player.name)
    else:
        return
    actions.note(player.space_id, by, "rename", text, players=[player.pk], undo=None if before.anonymous else undo)


def _change_kind(player: Player, kind: str) -> None:
    if player.is_automatic:
        raise InvalidError(_("A bot that the service plays stays one."), code="invalid", field="kind")
    if kind == player.kind:
        return
    _check_kind_suits(player.space, kind)
    if player.kind == Player.Kind.PERSON:
        quotas.check_room_for_a_bot(player.space)
    if Player.objects.unscoped().filter(space=player.space_id, name_key=player.name_key, kind=kind).exists():
        reason = _("Another player of that kind is called {name!r}. Rename one of them first.", name=player.name)
        raise InvalidError(reason, code="unique", field="kind")
    if player.private and player.seats.filter(is_published("table__space"), table__withheld=True).exists():
        reason = _("As a person, this private bot would have its games published. Make it public first.")
        raise InvalidError(reason, code="private_bot", field="kind")
    player.kind, player.games, player.version, player.private = kind, None, None, kind != Player.Kind.PERSON
    _save(player)


def _set_up_bot(
    player: Player,
    *,
    upload: uploads.Upload | None,
    games: list[str] | None,
    version: int | None,
    private: bool | None,
) -> None:
    if upload is not None:
        uploads.store(player, upload)
    if version is not None:
        if player.kind != Player.Kind.REMOTE:
            raise InvalidError(_("Only a remote bot states its version."), code="invalid", field="version")
        if not player.versions.filter(version=version).exists():
            quotas.check_room_for_a_version(player)
            player.versions.create(version=version)
        player.version = version
    if games is not None:
        if player.kind not in (Player.Kind.REMOTE, Player.Kind.SCRIPT):
            reason = _("Only a script or a remote bot says which games it plays.")
            raise InvalidError(reason, code="invalid", field="games")
        player.games = [game for game in GAMES if game in games]
    if private is not None:
        if private and player.kind == Player.Kind.PERSON:
            raise InvalidError(_("Only a bot can be private."), code="invalid", field="private")
        player.private = private
    player.save()
