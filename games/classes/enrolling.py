"""Making accounts for the people on a class list, for all of them or for none."""

import secrets
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from games.accounts import permissions
from games.activity import actions
from games.classes import links, matching, usernames
from games.classes.lists import Person, too_long
from games.clubs import members
from games.clubs.models import ClubAccount, Membership
from games.common import limits
from games.common.language import translatable
from games.records.reading import Reading
from games.spaces import spaces
from games.spaces.models import Space


def plan(club: Space, people: Sequence[Person], reading: Reading, *, by: User) -> list[Membership | None]:
    """For each their membership, or None if they would get an account. It writes nothing."""
    permissions.check_may_make_accounts(by, club)
    if len(people) > limits.PEOPLE_IN_A_LIST:
        raise too_long()
    found = matching.members_for(people, club.memberships.select_related("user"), reading)
    if new := found.count(None):
        members.check_has_room(club, new)
    return found


@transaction.atomic
def enrol(club: Space, people: Sequence[Person], reading: Reading, *, by: User) -> list[tuple[Membership, bool]]:
    """For each their membership, and whether it is new. A link that ran out unused is replaced."""
    spaces.lock(club)
    found = plan(club, people, reading, by=by)
    made = _make(club, [person for person, member in zip(people, found, strict=True) if member is None], by)
    lapsed = {account.pk for account in links.in_the_care_of(club) if links.has_lapsed(account)}
    enrolled = []
    for person, member in zip(people, found, strict=True):
        if member and member.pk in lapsed:
            links.renew(member, by=by)
        if member and (not member.full_name or (person.reference and not member.reference)):
            known = members.change(
                member, by=by, full_name=member.full_name or person.name, reference=member.reference or person.reference
            )
            enrolled.append((known, False))
        else:
            enrolled.append((member or made[person], member is None))
    return enrolled


def _make(club: Space, people: Sequence[Person], by: User) -> dict[Person, Membership]:
    made, taken = {}, usernames.names_in_use()
    # Members see the order of joining, and that of a class list would tell them who is who.
    for person in secrets.SystemRandom().sample(people, len(people)):
        user = usernames.new_user(person.reference, taken)
        made[person] = club.memberships.create(user=user, full_name=person.name, reference=person.reference)
        links.issue(ClubAccount(member=made[person]))
    if made:
        text = translatable("Made accounts from a class list: {count:,}.", count=len(made))
        actions.note(club, by, "make_accounts", text)
    return made
