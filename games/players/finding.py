"""Finding players by slug, or by what they are called."""

from collections.abc import Iterable
from difflib import get_close_matches

from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.text import slugify

from games.bots.names import built_in_names, slugs_called
from games.common.text import MOST_COMPARED, SUGGESTED
from games.players import aliases
from games.players.models import Alias, Player
from games.players.players import name_key
from games.site.db.alphabet import Alphabetical
from games.site.scopes import Reader
from games.tables.search import Search


def player_or_404(slug: str, reader: Reader) -> Player:
    if (player := aliases.player_of(slug, reader)) is None:
        raise Http404
    return player


def player_met(slug: str, reader: Reader) -> Player | None:
    """Also one whose own page the reader may not see, but who is in a game that they may."""
    if player := aliases.player_of(slug, reader):
        return player
    player = Player.objects.unscoped().filter(slug=slug).first()

    return player if player and Search(reader=reader, player=player).has_any() else None


def with_part_of_a_name(text: str) -> Q:
    """For players. A slug has no accents, so through it `marta` finds Märta."""
    key = name_key(text)
    by_alias = Alias.objects.filter(name_key__contains=key).values("player")
    unaccented = Q(slug__regex=rf"(^|\.)[^.]*{stem}[^.]*$") if (stem := slugify(text)) else Q()
    translated = [slug for slug, shown in built_in_names().items() if key in shown]
    return Q(name_key__contains=key) | Q(pk__in=by_alias) | unaccented | Q(slug__in=translated)


def players_called(name: str, among: QuerySet[Player]) -> list[Player]:
    by_alias = Alias.objects.filter(name_key=name_key(name)).values("player")
    called = Q(name_key=name_key(name)) | Q(pk__in=by_alias) | Q(slug__in=slugs_called(name_key(name)))
    return list(among.filter(called).order_by("pk")[:SUGGESTED])


def players_like(name: str, among: QuerySet[Player], most: int = SUGGESTED) -> list[Player]:
    """Those who have it in their name, or else have one that is spelt nearly so."""
    if found := list(among.filter(with_part_of_a_name(name)).order_by(Alphabetical("name"), "pk")[:most]):
        return found
    keys = among.filter(name_key__startswith=name_key(name)[:1]).values_list("name_key", flat=True)[:MOST_COMPARED]
    close = get_close_matches(name_key(name), set(keys), SUGGESTED, cutoff=0.75)
    return list(among.filter(name_key__in=close).order_by(Alphabetical("name"), "pk")[:most])


def slugs_seen(reader: Reader, slugs: Iterable[str | None]) -> set[str]:
    """Of players who are named in a game or standings: those whose own pages the reader may see too."""
    wanted = set(filter(None, slugs))
    built_in = {slug for slug in wanted if "." not in slug}
    if reader.sees_everything or wanted == built_in:
        return wanted
    return built_in | set(Player.objects.visible_to(reader).filter(slug__in=wanted).values_list("slug", flat=True))
