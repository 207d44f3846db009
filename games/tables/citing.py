"""A reference to one revision of a game. On a replay, cite.js adds the moment that is shown."""

from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from games.common.language import _, listed
from games.site import dates
from games.tables.listings import TableInfo
from games.tables.titles import shown_title


class Citation(NamedTuple):
    """`work` is the reference less its moment and its address."""

    work: str
    address: str


def citation_of(request: HttpRequest, info: TableInfo) -> Citation:
    """A reader who came by a shared link gets its key in the address, which would not open without it."""
    players = listed([seat.shown_name for seat in info.seats])
    name = _("“{text}”", text=shown_title(info.title)) if info.title else _("A game between {players}", players=players)
    source = ", ".join(filter(None, [" ".join(info.source.split()).rstrip("."), info.source_url]))
    sentences = (
        ", ".join(filter(None, [name, dates.in_words(info.played_at or "")])),
        source and _("Source: {source}", source=source),
        _("Kille, table {table}, revision {number}", table=info.id, number=str(info.revision)),
    )
    query = {"revision": str(info.revision), **({"key": key} if (key := request.GET.get("key")) else {})}
    return Citation(
        " ".join(each if each.endswith("?") else f"{each}." for each in sentences if each),
        request.build_absolute_uri(reverse("table", args=[info.id], query=query)),
    )
