"""Deleting an account, and closing a club. Whatever other people's games still need stays, with no name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import reduce
from operator import or_

from django.contrib.admin.models import LogEntry as AdminLogEntry
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import PROTECT, Exists, F, ManyToOneRel, Max, OuterRef, ProtectedError, Q, QuerySet
from django.dispatch import Signal

from games.accounts import permissions
from games.accounts.users import as_registered
from games.activity import actions
from games.activity.models import Action
from games.classes import links
from games.clubs.models import ClubAccount, Membership
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, listed, ngettext
from games.feed import changes, webhooks
from games.feed.models import Change
from games.imports import saving
from games.imports.models import ImportJob
from games.live import lobby, play, presence
from games.players import anonymity
from games.players.bots import games_of
from games.players.models import Alias, Player
from games.privacy import archives, publishing
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import rereading, store
from games.tables.models import HiddenChangeset, Seat, Table, TableLink
from games.variants.models import Variant
from games.variants.variants import is_in_use

# These are for another app's part, and are sent with the `space`. The first is answered with a list of phrases.
listing_losses = Signal()
clearing = Signal()


def losses(space: Space) -> list[str]:
    """What would be deleted with the space, a phrase for each kind. Empty if it has nothing."""
    players = Player.objects.of(space)
    counts = (
        _tables_that_go(space).count(),
        players.filter(kind=Player.Kind.PERSON).count(),
        players.exclude(kind=Player.Kind.PERSON).count(),
        Variant.objects.of(space).count(),
        space.webhooks.count(),
    )
    games, people, bots, variants, hooks = counts
    phrases = (
        ngettext("{count:,} game", "{count:,} games", games),
        ngettext("{count:,} person", "{count:,} people", people),
        ngettext("{count:,} bot, with all its versions", "{count:,} bots, with all their versions", bots),
        ngettext("{count:,} house rule", "{count:,} house rules", variants),
        ngettext("{count:,} webhook", "{count:,} webhooks", hooks),
    )
    own = [phrase for phrase, count in zip(phrases, counts, strict=True) if count]
    return own + [phrase for _, answer in listing_losses.send(Space, space=space) for phrase in answer or ()]


def losses_of_account(user: User) -> list[str]:
    closed = [
        _("the club {name}, which has no other member", name=club.name) + (f" ({listed(lost)})" if lost else "")
        for club in _clubs_alone(user)
        for lost in [losses(club)]
    ]
    linked = [
        _("the name {person} in the club {club}", person=each.name, club=each.space.name)
        for each in _on_rosters(user).exclude(space__in=_clubs_alone(user))
    ]
    return [*losses(user.space), *closed, *linked]


def close_club(club: Space, *, by: User, confirm: str | None, delete_accounts: bool = False) -> None:
    """`confirm` is its slug. A club that has nothing needs none. The accounts are those that are still in its care."""
    permissions.check_may_organise(by, club)
    accounts = links.in_the_care_of(club) if delete_accounts else ClubAccount.objects.none()
    if confirm is None and (lost := [*losses(club), *_accounts_lost(accounts.count())]):
        reason = _(
            "Closing this club deletes {things}, for good. To do so, give its slug as `confirm`.", things=listed(lost)
        )
        raise ConflictError(reason, code="club_in_use", field="confirm")
    if confirm not in (None, club.slug):
        raise InvalidError(_("That is not the club’s slug, {slug}.", slug=club.slug), code="invalid", field="confirm")
    # First, since only the club knows them if this is cut short. Each is asked for anew, as it may have left meanwhile.
    while account := accounts.first():
        _delete(account.member.user)
    _close(club)


def _accounts_lost(count: int) -> list[str]:
    phrase = ngettext("{count:,} account, with all that it has", "{count:,} accounts, with all that they have", count)
    return [phrase] if count else []


def delete_account(user: User, *, by: User, confirm: str | None) -> None:
    """`confirm` is its user name. Staff may leave a club with no organiser, since they can name another."""
    permissions.check_may_delete_account(by, user)
    if by.pk == user.pk and (obstacle := obstacle_for(user)):
        raise ConflictError(obstacle, code="last_organiser")
    if confirm is None:
        things = listed([_("the account {name}", name=user.username), *losses_of_account(user)])
        reason = _("This deletes {things}, for good. To do so, give the user name as `confirm`.", things=things)
        raise InvalidError(reason, code="required", field="confirm")
    if as_registered(confirm) != user.username:
        raise InvalidError(_("That is not the user name, {name}.", name=user.username), code="invalid", field="confirm")
    for club in _clubs_alone(user):
        _close(club)
    _delete(user)


def _delete(user: User) -> None:
    space, joined = user.space, {each.club for each in user.memberships.select_related("club")}
    joined |= {each.space for each in _on_rosters(user)}
    _leave_tables(user)
    _remove_tables_left_to(user)
    with _ending(space, *joined):
        _leave_tables(user)
        Seat.objects.unscoped().filter(mover=user).update(mover=None)
        for person in _on_rosters(user):
            _make_nameless(person)
        _forget_in_the_admin(user)
        actions.forget_user(user)
        _forget_slugs_in_clubs(space)
        _leave_only_what_others_need(space)
        User.objects.filter(pk=user.pk).delete()


def obstacle_for(user: User) -> str:
    """Why they cannot delete their account yet, if that is so."""
    others = Membership.objects.filter(club=OuterRef("pk")).exclude(user=user)
    led = (
        spaces.organised_by(user).filter(Exists(others)).exclude(Exists(others.filter(role=Membership.Role.ORGANISER)))
    )
    if not (names := [club.name for club in led]):
        return ""
    return _(
        "You are the only organiser of {clubs}. Make somebody else one first, or close the club.", clubs=listed(names)
    )


def _clubs_alone(user: User) -> QuerySet[Space]:
    others = Membership.objects.filter(club=OuterRef("pk")).exclude(user=user)
    return Space.objects.unscoped().filter(memberships__user=user).exclude(Exists(others)).order_by("pk")


def _on_rosters(user: User) -> QuerySet[Player]:
    """Who they are in their clubs, and were in those that they have left."""
    linked = Q(pk__in=user.memberships.values("player")) | Q(former_member=user)
    return Player.objects.unscoped().filter(linked).select_related("space").order_by("pk")


def _close(club: Space) -> None:
    before = Change.objects.unscoped().aggregate(last=Max("pk", default=0))["last"]
    with _ending(club):
        members = list(club.memberships.values_list("user", flat=True))
        club.memberships.all().delete()
        for space in [*archives.spaces_of_guests(club), club]:
            _leave_only_what_others_need(space)
            # They are outside it by the time that they read these.
            for change in Change.objects.unscoped().filter(pk__gt=before, space_id=space.pk):
                change.also_for = sorted({*change.also_for, *members})
                change.save(update_fields=["also_for"])


@contextmanager
def _ending(space: Space, *also_changed: Space) -> Iterator[None]:
    """The bulk goes first, in steps, so that others can write meanwhile. Cut short, it can be asked again."""
    with spaces.changing(space):
        publishing.set_visibility(space, Space.Visibility.PRIVATE)
    _clear(space)
    with spaces.changing(space, *also_changed):
        _clear(space)
        yield


def _clear(space: Space) -> None:
    clearing.send(Space, space=space)
    webhooks.remove_all(space)
    ImportJob.objects.of(space).delete()
    Action.objects.of(space).delete()
    for hidden in HiddenChangeset.objects.filter(space=space).exclude(state=HiddenChangeset.State.IMPORTING):
        saving.discard(hidden)
    for table_id in list(Table.objects.of(space).filter(status__in=Table.LIVE).values_list("pk", flat=True)):
        with transaction.atomic():
            table = play.lock(table_id)
            if table.status == Table.Status.OPEN or (table.is_live and _tables_that_go(space).contains(table)):
                play.call_off(table)
    for chunk in rereading.whole_blocks(_tables_that_go(space)):
        with spaces.changing(space):
            store.remove(Table.objects.of(space).filter(pk__in=[table.pk for table in chunk]))


def _tables_that_go(space: Space) -> QuerySet[Table]:
    """A game in which other users played as themselves is theirs too, and stays."""
    guests = Seat.objects.unscoped().filter(table=OuterRef("pk"), mover__isnull=False).exclude(player__space=space)
    if space.user_id:
        guests = guests.exclude(mover=space.user_id)
    return Table.objects.of(space).exclude(Exists(guests), origin=Table.Origin.LIVE, seq__gt=0)


def _remove_tables_left_to(user: User) -> None:
    """Those that were kept only for this user's sake, when their owners left."""
    others = Seat.objects.unscoped().filter(table=OuterRef("pk"), mover__isnull=False).exclude(mover=user)
    theirs = Table.objects.unscoped().filter(pk__in=permissions.seats_of(user).values("table"))
    ownerless = theirs.filter(space__kind=Space.Kind.PERSONAL, space__user=None).exclude(status__in=Table.LIVE)
    with transaction.atomic():
        store.remove(ownerless.exclude(Exists(others)))


def _leave_tables(user: User) -> None:
    """The others play on."""
    for table in lobby.tables_of(user).filter(origin=Table.Origin.LIVE):
        presence.leave(table.pk, by=user)


def _leave_only_what_others_need(space: Space) -> None:
    """The space itself stays, with no owner, if any of that is in it."""
    publishing.set_visibility(space, Space.Visibility.PRIVATE)
    itself, handle = Space.objects.unscoped().filter(pk=space.pk), space.handle
    itself.update(kind=Space.Kind.PERSONAL, handle=spaces.nameless_handle(), user=None, slug=None, name="", invite=None)
    TableLink.objects.filter(table__in=Table.objects.of(space)).delete()
    changes.note_tables(Change.Type.TABLE_CHANGED, Table.objects.of(space).exclude(status__in=Table.LIVE))
    players = Player.objects.of(space)
    needed = players.filter(_is_needed())
    # Other people's experiments may name a bot, whether or not it stays.
    for player in players.filter(Q(pk__in=needed) | ~Q(kind=Player.Kind.PERSON)):
        _make_nameless(player)
    gone = players.exclude(pk__in=needed)
    Change.objects.note(Change.Type.PLAYER_REMOVED, list(gone.values_list("pk", flat=True)), space_id=space.pk)
    gone.delete()
    for variant in Variant.objects.of(space):
        anonymity.take_variants_name_away(variant)
        if not is_in_use(variant):
            variant.delete()
    anonymity.take_owners_name_away(handle)
    with suppress(ProtectedError):
        itself.delete()


def _is_needed() -> Q:
    """For players. Asked of every relation, since tournaments and rounds are unknown here. A table has its seats."""
    uses = (
        relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
        for relation in Player._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel) and relation.on_delete is PROTECT and relation.related_model is not Table
    )
    return reduce(or_, (Q(Exists(rows)) for rows in uses))


def _make_nameless(player: Player) -> None:
    before = copy(player)
    if player.kind != Player.Kind.PERSON:
        player.games, player.private = list(games_of(player)), True
        player.versions.all().delete()
        player.files.all().delete()
        player.faults.all().delete()
    anonymity.take_name_away(player)
    changes.note_changed(player, before=before)


def _forget_slugs_in_clubs(space: Space) -> None:
    """A person who was moved into a club has kept their old slug, which begins with the user's name."""
    moved = Alias.objects.filter(
        player__space__kind=Space.Kind.CLUB, slug__regex=rf"^{re.escape(space.handle)}\.[^.]+$"
    )
    moved.filter(name_key=F("player__name_key")).delete()
    moved.update(slug=None)


def _forget_in_the_admin(user: User) -> None:
    """Its log has the name of each thing that was changed there."""
    of_the_user = Q(content_type__model="user", object_id=str(user.pk))
    of_a_token = Q(content_type__model="authtoken", object_repr__endswith=f" {user.username}")
    AdminLogEntry.objects.filter(of_the_user | of_a_token).delete()
