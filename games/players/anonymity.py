"""Taking a name out of everything that is stored."""

import re
import secrets
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils.text import slugify

from games.accounts.users import ANONYMOUS
from games.activity import actions
from games.clubs.models import Membership
from games.feed import changes
from games.feed.models import Change
from games.imports.models import ImportJob, Revision, RevisionSeat
from games.players.models import Alias, Player
from games.records.record import LONGEST
from games.spaces.models import Space
from games.spaces.spaces import free_slug
from games.tables import texts
from games.tables.models import Seat, Table
from games.variants.models import Variant

# Sent with the `old` slug of a player or variant and the `new` one, for another app that has stored it in a text.
slug_replaced = Signal()
# Sent with the `handle` of a space that has ended, for the same.
owner_gone = Signal()

_TEXTS = ("title", "source", "notes")


def take_name_away(player: Player) -> None:
    """For good. The caller has the player locked, and tells the feed."""
    old_slug = player.slug
    if not player.anonymous:
        names = {player.name, *player.aliases.values_list("name", flat=True)}
        keys = {player.name_key, *player.aliases.values_list("name_key", flat=True)}
        ids = [player.pk, *actions.removed_namesakes(player.space_id, keys)]
        player.anonymous, player.name = True, _anonymous_name()
        player.name_key, player.qualified_name = player.name.casefold(), ""
        _forget_removed_names(player, names)
        actions.forget_players(player.space_id, ids)
        ImportJob.objects.of(player.space_id).delete()
        if player.kind == Player.Kind.PERSON:
            _take_out_of_headings(player, ids, names)
    # A user's name would give them away, but a club's does not.
    stem = slugify(player.name)
    wanted = f"{player.space.handle}.{stem}" if player.space.is_a_club else f"{ANONYMOUS}.{stem}"
    player.former_member = None
    player.slug = old_slug if old_slug == wanted else free_slug(wanted, Player, Alias)
    player.save()
    player.aliases.all().delete()
    Membership.objects.filter(player=player).update(player=None)
    slug_replaced.send(Player, old=old_slug, new=player.slug)


def take_variants_name_away(variant: Variant) -> None:
    """For a house rule whose owner is leaving. Games name it in their headings too."""
    old, new = variant.slug, _anonymous_rules()
    variant.slug, variant.name = new, "House rules"
    variant.save(update_fields=["slug", "name"])
    _relabel(Table.objects.with_hidden().filter(variant=variant), new)
    slug_replaced.send(Variant, old=old, new=new)


def take_owners_name_away(handle: str) -> None:
    """Last, from the slugs that are only text: those of things that are gone, or of rules that a game has changed."""
    pattern, new = slugs_of(handle), _anonymous_rules()
    of_no_variant = Table.objects.with_hidden().filter(variant=None, variant_label__startswith=f"{handle}.")
    labels = [each for each in of_no_variant.values_list("variant_label", flat=True) if pattern.fullmatch(each)]
    _relabel(of_no_variant.filter(variant_label__in=set(labels)), new)
    for revision in Revision.objects.filter(heading__variant__startswith=f"{handle}."):
        if pattern.fullmatch(revision.heading["variant"]):
            revision.heading["variant"] = new
            revision.save(update_fields=["heading"])
    owner_gone.send(Space, handle=handle)


def slugs_of(handle: str) -> re.Pattern[str]:
    """Those of `ada`, and not those of the user `ada.b`."""
    return re.compile(rf"(?<![\w.@+-]){re.escape(handle)}\.[\w-]+(?![\w-]|\.\w)")


def replacing_slug(text: str, old: str, new: str) -> str:
    """`ada.bot` is in `ada.bot@2`, but not in `ada.bot-2` or `canada.bot`."""
    return re.sub(rf"(?<![\w.@+-]){re.escape(old)}(?![\w-])", lambda _: new, text)


def _anonymous_name() -> str:
    return f"Anonymous {secrets.token_hex(4)}"


def _anonymous_rules() -> str:
    return f"{ANONYMOUS}.house-rules-{secrets.token_hex(4)}"


def _relabel(tables: QuerySet[Table], label: str) -> None:
    changes.note_tables(Change.Type.TABLE_CHANGED, tables.exclude(status__in=Table.LIVE))
    tables.update(variant_label=label)


def _forget_removed_names(player: Player, names: Collection[str]) -> None:
    """An earlier revision of their game may have them under a misspelt name, which is nobody's any more."""
    of_their_games = RevisionSeat.objects.filter(revision__table__seats__player=player).exclude(removed_name="")
    namesakes = RevisionSeat.objects.filter(revision__table__space=player.space_id, removed_name__in=names)
    for seat in [*of_their_games.exclude(revision__seats__player=player), *namesakes]:
        seat.removed_name = _anonymous_name()
        seat.save()


def _take_out_of_headings(player: Player, ids: Collection[int], names: Collection[str]) -> None:
    """Of their games and those games' revisions, where a name stands as whole words with the same capitals."""
    earlier = RevisionSeat.objects.filter(player=player).values("revision__table")
    theirs = Q(pk__in=Seat.objects.unscoped().filter(player__in=ids).values("table")) | Q(pk__in=earlier)
    changed = []
    for table in Table.objects.with_hidden().filter(theirs, space=player.space_id, origin=Table.Origin.IMPORT):
        before = {field: getattr(table, field) for field in _TEXTS}
        has_named_link = _is_in_link(names, table.source_url or "")
        if (after := _without(names, before, player, table)) != before or has_named_link:
            texts.rewrite(table, **after, source_url=None if has_named_link else table.source_url)
            changed.append(table.pk)
        for revision in table.revisions.all() if table.revision else ():
            revision.heading |= _without(names, revision.heading, player, table)
            if _is_in_link(names, revision.heading.get("source_url", "")):
                del revision.heading["source_url"]
            revision.save(update_fields=["heading"])
    shown = Table.objects.of(player.space_id).filter(pk__in=changed).values_list("pk", flat=True)
    Change.objects.note(Change.Type.TABLE_CHANGED, shown, space_id=player.space_id)


def _is_in_link(names: Collection[str], link: str) -> bool:
    """Such a link goes whole, since with another name it would lead nowhere."""
    words = re.sub(r"[\W_]+", " ", f" {unquote(link)} ")
    return bool(link) and any(re.sub(r"[\W_]+", " ", f" {name} ") in words for name in names)


def _without(names: Collection[str], heading: Mapping[str, str], player: Player, table: Table) -> dict[str, str]:
    said = {field: heading[field] for field in _TEXTS}
    if not any(name in text for name in names for text in said.values()):
        return said
    # The longest first, so that Anna Berg keeps her name when Anna at the same table loses hers.
    others = table.seats.exclude(player=player).exclude(player=None).values_list("player__name", flat=True)
    anybody = "|".join(map(re.escape, sorted({*names, *others}, key=len, reverse=True)))

    def replace(found: re.Match[str]) -> str:
        return player.name if found[0] in names else found[0]

    # Swedish has no apostrophe before the s of the genitive.
    pattern = re.compile(rf"(?<!\w)(?:{anybody})(?=s?(?!\w))")
    return {field: pattern.sub(replace, text)[: LONGEST[field]] for field, text in said.items()}
