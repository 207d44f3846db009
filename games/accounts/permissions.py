"""Who may seat, change or remove what. The API, the pages and the admin all ask here.

Who may see a thing at all is its model's `seen_by`.

A `may_` function answers yes or no. A `check_` function raises the refusal that says why not.
"""

from collections.abc import Callable
from typing import ParamSpec

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet

from games.clubs.models import Membership
from games.common.errors import ConflictError, ForbiddenError, RefusalError
from games.common.language import _, translatable
from games.players.models import Player
from games.site.roles import Caller, may_administer
from games.site.scopes import Reader
from games.spaces.models import Space
from games.tables.models import Seat, Table
from games.variants.models import Variant

Arguments = ParamSpec("Arguments")


def passes(check: Callable[Arguments, None], *args: Arguments.args, **kwargs: Arguments.kwargs) -> bool:
    """For a page that offers only what the check would allow."""
    try:
        check(*args, **kwargs)
    except RefusalError:
        return False
    return True


def has_an_allowance(user: Caller) -> bool:
    """Whether the games that the user may have played in experiments and rounds are limited."""
    return not may_administer(user)


def may_read_source(user: Caller, player: Player) -> bool:
    """A bot's policy or script, whether or not the bot is private."""
    return may_administer(user) or _owns(user, player.space_id)


def check_may_read_source(user: Caller, player: Player) -> None:
    if not may_read_source(user, player):
        raise _denied(_("Only its owner may read a bot's versions."))


def may_see_how_it_plays(reader: Reader, player: Player) -> bool:
    """The figures from which its strategy could be read off."""
    return not player.private or reader.is_inside(player.space_id)


def may_read_faults(user: Caller, player: Player) -> bool:
    """Only its owner, since a fault holds the bot's cards. Staff stand for the owner of a plug-in."""
    return may_administer(user) if player.is_built_in else _owns(user, player.space_id)


def check_may_read_faults(user: Caller, player: Player) -> None:
    if not may_read_faults(user, player):
        raise _denied(_("Only its owner may read a bot's faults."))


def check_may_use(user: Caller, player: Player, *, field: str) -> None:
    """Seat, enter or analyse it. Staff have no more than anybody else."""
    if player.private and not _owns(user, player.space_id):
        raise ForbiddenError(
            translatable("{slug!r} is private. Only its owner may use it.", slug=player.slug),
            code="private_bot",
            field=field,
        )


def own_seats(user: Caller, table: Table) -> list[int]:
    """The seats that the user moves for, and whose hidden cards they see. Staff have no more than anybody else."""
    if not user.is_authenticated:
        return []
    return list(seats_of(user).filter(table=table).order_by("number").values_list("number", flat=True))


def seats_of(user: User) -> QuerySet[Seat]:
    return Seat.objects.unscoped().filter(mover=user)


def check_may_move(user: Caller, table: Table, seat: int) -> None:
    if seat not in own_seats(user, table):
        raise ForbiddenError(_("Only its owner may move for that seat."), code="not_your_seat", field="seat")


def check_may_answer_for(user: Caller, player: Player) -> None:
    if not _acts_for(user, player.space_id) and not _is_linked(user, player):
        raise ForbiddenError(_("{slug!r} is not yours.", slug=player.slug), code="not_your_player", field="player")


def check_may_seat(user: Caller, player: Player, *, table_space_id: int, field: str) -> None:
    """Anybody may seat a public bot that the service plays. People and remote bots are seated by their owner.

    A club's person is seated by the member who is linked to them, or by an organiser at a table of the club's.
    """
    check_may_use(user, player, field=field)
    for_the_club = player.space_id == table_space_id and _acts_for(user, table_space_id)
    if not (player.is_automatic or _owns(user, player.space_id) or _is_linked(user, player) or for_the_club):
        raise ForbiddenError(
            _("Only its owner may seat {slug!r}. Leave a seat open for them.", slug=player.slug),
            code="not_your_player",
            field=field,
        )


def check_may_fill_seat(user: Caller, table: Table, player: Player) -> None:
    """A full table begins and can no longer be cancelled, so a guest may take one seat and fill no other."""
    if _acts_for(user, table.space_id):
        return
    if player.is_automatic:
        raise ForbiddenError(_("Only its creator may seat a bot at a table."), code="not_your_table", field="player")
    if own_seats(user, table):
        raise ForbiddenError(
            _("You have a seat at this table already. Only its creator may fill more."),
            code="not_your_table",
            field="player",
        )


def check_may_cancel(user: Caller, table: Table) -> None:
    """Its creator may cancel a table until it begins. After that a loser could walk away, so only staff may.

    A club's organisers answer for its games, and may too.
    """
    if not _manages(user, table.space_id):
        raise _denied(_("Only its creator may cancel a table."))
    if table.status == Table.Status.PLAYING and not may_administer(user) and not table.space.is_a_club:
        raise ConflictError(_("This game has begun, and only staff can cancel it now."), code="already_begun")


def check_may_remove(user: Caller, table: Table) -> None:
    if not _manages(user, table.space_id):
        raise _denied(_("Only its importer or staff may remove a table."))
    if table.origin != Table.Origin.IMPORT and (table.is_live or not table.space.is_a_club):
        raise ConflictError(
            _("Only an imported table can be removed, or a club's that has ended."), code="not_imported"
        )


def check_may_correct(user: Caller, table: Table) -> None:
    if not _manages(user, table.space_id):
        raise _denied(_("Only its importer or staff may correct a table."))
    if table.origin != Table.Origin.IMPORT:
        raise ConflictError(_("Only an imported table can be corrected."), code="not_imported")


def check_may_change_player(user: Caller, player: Player) -> None:
    if player.is_built_in or not _manages(user, player.space_id):
        raise _denied(_("Only its owner may change a player."))


def may_change_variant(user: Caller, variant: Variant) -> bool:
    return not variant.is_preset and _manages(user, variant.space_id)


def check_may_change_variant(user: Caller, variant: Variant) -> None:
    if variant.is_preset:
        raise ForbiddenError(_("A preset is fixed. Make a variant that is based on it."), code="preset")
    if not may_change_variant(user, variant):
        raise _denied(_("Only its owner may change a variant."))


def membership_of(user: Caller, club: Space) -> Membership | None:
    return club.memberships.filter(user=user).first() if user.is_authenticated else None


def may_organise(user: Caller, club: Space) -> bool:
    """Manage its members, roster, games and seasons. Staff may too, so that a club is never left with nobody."""
    return _manages(user, club.pk)


def check_may_organise(user: Caller, club: Space) -> None:
    if not may_organise(user, club):
        raise _denied(_("Only the club's organisers may do this."))


def obstacle_to_making_accounts(user: Caller) -> str:
    """Why an organiser may not, if that is so. Anybody can found a club, so that alone must not open sign-up."""
    if may_administer(user) or user.has_perm("games.make_accounts"):
        return ""
    if contact := settings.KILLE_CONTACT:
        return _("Only those whom the site's staff allow may make accounts. Ask {contact}.", contact=contact)
    return _("Only those whom the site's staff allow may make accounts. Ask one of the staff.")


def check_may_make_accounts(user: Caller, club: Space) -> None:
    check_may_organise(user, club)
    if obstacle := obstacle_to_making_accounts(user):
        raise ForbiddenError(obstacle, code="may_not_make_accounts")


def check_is_member(user: Caller, club: Space) -> None:
    if membership_of(user, club) is None:
        raise ForbiddenError(
            _("Only the club's members may do this. Ask an organiser for the link."), code="not_a_member"
        )


def check_may_see_members(user: Caller, club: Space) -> None:
    if not may_administer(user):
        check_is_member(user, club)


def check_may_act_for_member(user: Caller, club: Space, member_id: int) -> None:
    """Take them, or their entry, out. Members may do so for themselves."""
    if user.pk != member_id:
        check_may_organise(user, club)


def check_may_share(user: Caller, table: Table) -> None:
    if not _manages(user, table.space_id):
        raise _denied(_("Only its owner, or its club's organisers, may share a game."))


def check_may_show_its_bots(user: Caller, table: Table) -> None:
    """Only its owner can make a private bot's games known. Staff have no more than anybody else."""
    for bot in Player.objects.unscoped().filter(seats__table=table, private=True).select_related("space"):
        # One whose owner has left has no secret to keep.
        if bot.space.user_id and not _owns(user, bot.space_id):
            reason = _("Somebody else's private bot played in this game, so it cannot be shared.")
            raise ForbiddenError(reason, code="private_bot")


def check_may_publish(user: Caller, space: Space) -> None:
    if space.kind == Space.Kind.SITE or not _manages(user, space.pk):
        raise _denied(_("Only its owner may choose who sees it."))


def check_may_delete_account(user: Caller, account: User) -> None:
    if user.pk == account.pk:
        return
    if not may_administer(user):
        raise _denied(_("Only staff may do this."))
    if (account.is_staff or account.is_superuser) and not user.is_superuser:
        raise _denied(_("Only a superuser may delete the account of one of the staff."))


def check_may_hand_over(user: Caller, space_id: int, *, what: str, field: str) -> None:
    """Give it to a club, or enter it in a season. Nobody but its owner may, not even staff."""
    if not _owns(user, space_id):
        raise ForbiddenError(_("{what} is not yours.", what=what), code="not_yours", field=field)


def _owns(user: Caller, space_id: int) -> bool:
    return user.is_authenticated and user.space.pk == space_id


def _acts_for(user: Caller, space_id: int) -> bool:
    """As its owner, or as an organiser if it is a club."""
    if not user.is_authenticated:
        return False
    return _owns(user, space_id) or user.memberships.filter(club=space_id, role=Membership.Role.ORGANISER).exists()


def _is_linked(user: Caller, player: Player) -> bool:
    return user.is_authenticated and Membership.objects.filter(user=user, player=player).exists()


def _manages(user: Caller, space_id: int) -> bool:
    return may_administer(user) or _acts_for(user, space_id)


def _denied(reason: str) -> ForbiddenError:
    return ForbiddenError(reason, code="permission_denied")
