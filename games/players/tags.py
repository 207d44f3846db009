"""The template library `players`."""

from collections.abc import Collection, Iterable
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from games.bots.names import shown_name
from games.common.language import _
from games.players.finding import slugs_seen
from games.site.scopes import reader_of

register = template.Library()


@register.simple_tag(takes_context=True)
def players_seen(context: template.Context, rows: Iterable[Any]) -> set[str]:
    """For `player_link`, from rows that have a `player`."""
    return slugs_seen(reader_of(context["request"]), (row.player for row in rows))


@register.simple_tag
def player_link(slug: str | None, name: str, seen: Collection[str], style: str = "") -> str:
    """Somebody whose own page is private is only named."""
    name = shown_name(name, slug)
    if slug not in seen:
        return format_html('<span class="{}">{}</span>', style, name)
    return format_html('<a class="{}" href="{}">{}</a>', style, reverse("player", args=[slug]), name)


@register.simple_tag
def with_code(sentence: str) -> str:
    """One of our own, translated, with what is between backticks set as code."""
    parts = _(sentence).split("`")
    return format_html(
        "{}{}", parts[0], format_html_join("", "<code>{}</code>{}", zip(parts[1::2], parts[2::2], strict=True))
    )


@register.filter
def names_owner(label: str, owner: str | None) -> bool:
    return label.endswith(f" ({owner})")
