"""Making, finding and locking spaces, and the slugs of what is in them: `owner.name`, or bare if it is built in."""

import secrets
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, repeat

from anyascii import anyascii
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.text import slugify

from games.accounts import permissions
from games.accounts.users import ANONYMOUS, as_registered
from games.clubs.models import Membership
from games.common.errors import BusyError, NotFoundError
from games.common.language import _
from games.feed import changes
from games.site import roles, versions
from games.site.db.alphabet import Alphabetical
from games.site.db.snapshots import release_connection
from games.site.scopes import VISITOR, Reader
from games.spaces.models import Space
from games.tables.models import HiddenChangeset

ARCHIVE = "site.archive"
_LONGEST_STEM = 50
_AT_ONCE = 500
_PATIENCE_SECONDS = 30


def follow_user(instance: User, *, created: bool, update_fields: Collection[str] | None, **_signal: object) -> None:
    """Called when a user is saved. Each has a space, whose handle is their name."""
    if created:
        Space.objects.create(kind=Space.Kind.PERSONAL, user=instance, handle=instance.username)
    elif "username" in (update_fields or ["username"]) and instance.space.handle != instance.username:
        instance.space.handle = instance.username
        instance.space.save(update_fields=["handle"])
        changes.note_all_changed(instance.space)


def archive() -> Space:
    """Where the operator imports the games that are for everybody."""
    fields = {"kind": Space.Kind.SITE, "visibility": Space.Visibility.PUBLIC}
    return Space.objects.unscoped().get_or_create(handle=ARCHIVE, defaults=fields)[0]


def nameless_handle() -> str:
    return f"{ANONYMOUS}.{secrets.token_hex(6)}"


def lock(space: Space) -> Space:
    """The space as it now is, until this transaction ends. Locks are taken in one order: spaces, variants, players."""
    now = Space.objects.unscoped().select_for_update(no_key=True).filter(pk=space.pk).first()
    if now is None or now.kind != space.kind or now.user_id != space.user_id:
        raise NotFoundError(_("This club or account has just been removed."), code="not_found")
    return versions.locked(now)


@contextmanager
def changing(*spaces: Space, seconds: float = _PATIENCE_SECONDS) -> Iterator[None]:
    """A transaction in which nothing else imports, corrects, merges, removes or publishes in these spaces.

    An import is written in many transactions, so this waits for one that is, with no lock held.
    """
    importing = HiddenChangeset.objects.filter(space__in=spaces, state=HiddenChangeset.State.IMPORTING)
    until = time.monotonic() + (0 if connection.in_atomic_block else seconds)
    while True:
        with transaction.atomic():
            for space in sorted(spaces, key=lambda each: each.pk):
                lock(space)
            if importing.exists():
                importing.filter(expires_at__lte=timezone.now()).update(state=HiddenChangeset.State.ABANDONED)
            if not importing.exists():
                yield
                return
        if time.monotonic() >= until:
            raise BusyError(_("A file is being imported here. Try again shortly."), seconds=5, code="importing")
        release_connection()
        time.sleep(0.1)


def is_public(space_id: int) -> bool:
    """As it is now, and not as some row that was read earlier has it."""
    return Space.objects.visible_to(VISITOR).filter(pk=space_id).exists()


def organised_by(user: roles.Caller) -> QuerySet[Space]:
    organising = Membership.objects.filter(user=user.pk or 0, role=Membership.Role.ORGANISER)
    return Space.objects.unscoped().filter(pk__in=organising.values("club")).order_by(Alphabetical("name"), "pk")


def space_for(user: User, club: Space | None) -> Space:
    """Where what the user imports, adds or opens will be: in their own space, or the club that they do it for."""
    if club is None:
        return user.space
    permissions.check_may_organise(user, club)
    return club


def club_or_404(slug: str, reader: Reader) -> Space:
    return get_object_or_404(Space.clubs(reader), slug=slug)


def id_of_owner(handle: str) -> int | None:
    """The id of a space, for a filter. It tells the reader nothing, since the filter finds only what they may see."""
    return Space.objects.unscoped().filter(handle=as_registered(handle)).values_list("pk", flat=True).first()


def own_slug(space: Space, name: str, *, fallback: str) -> str:
    stem = slugify(name)
    # Of a name in another script nothing would be left but its digits.
    if not any(map(str.isalpha, stem)) and any(map(str.isalpha, name)):
        stem = slugify(anyascii(name))
    return f"{space.handle}.{stem[:_LONGEST_STEM].strip('-') or fallback}"


def free_slug(slug: str, *models: type[Model]) -> str:
    return free_slugs([slug], *models)[0]


def free_slugs(wanted: Sequence[str], *models: type[Model]) -> list[str]:
    """For each, that slug or the first of `slug-2`, `slug-3`… that none of these models has, and no earlier one."""

    def stored(**lookup: object) -> set[str]:
        return {
            each for model in models for each in model._base_manager.filter(**lookup).values_list("slug", flat=True)
        }

    taken = {each for at in range(0, len(wanted), _AT_ONCE) for each in stored(slug__in=wanted[at : at + _AT_ONCE])}
    numbered: dict[str, Iterator[str]] = {}
    given = []
    for slug in wanted:
        if slug in taken and slug not in numbered:
            taken |= stored(slug__startswith=f"{slug}-")
            numbered[slug] = map("{}-{}".format, repeat(slug), count(2))
        given.append(next(each for each in numbered[slug] if each not in taken) if slug in taken else slug)
        taken.add(given[-1])
    return given
