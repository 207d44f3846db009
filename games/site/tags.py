"""The template library `kille`."""

from datetime import date, datetime, timedelta
from functools import cache
from math import ceil
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, json_script
from django.utils.timesince import timesince, timeuntil
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JSONCatalog

from games.bots.faults import view_text
from games.bots.names import bot_name, shown_name
from games.common import language
from games.common.intervals import Interval
from games.common.language import _, ngettext
from games.rules.game import Game
from games.rules.options import Rules
from games.rules.registry import GAMES
from games.site import dates, faces, roles, wording
from games.site.db.paging import Page
from games.site.faces import cards_for_scripts
from games.site.wording import card_name

register = template.Library()
register.filter(view_text)
register.filter(bot_name)
register.filter(shown_name)
register.filter(card_name)
register.filter(wording.contest_status)
register.filter(wording.option_name)
register.filter(wording.options_in_words)

_NOTHING = "–"


@register.simple_tag
def card(key: str | None, game: Game[Any] | str = "one_card") -> str:
    """A card's face, or its back for None."""
    found = wording.card_called(key, game) if key else None
    face = faces.face_of(found) if found else faces.back_of((GAMES[game] if isinstance(game, str) else game).pack)
    return format_html('<svg class="card" role="img" aria-label="{}"><use href="{}"/></svg>', card_name(found), face)


@register.simple_tag
def named_card(key: str | None, game: Game[Any] | str = "one_card") -> str:
    """A small face, with its name unless it is a number."""
    if card_name(key, game).isdigit():
        return format_html('<span class="named-card">{}</span>', card(key, game))
    return format_html(
        '<span class="named-card"><span aria-hidden="true">{}</span><span class="name">{}</span></span>',
        card(key, game),
        card_name(key, game),
    )


@register.simple_tag(takes_context=True)
def pack_data(context: template.Context) -> str:
    """The cards of each game for the scripts. Those of the page's `rules`, if it has any, stand for their game's."""
    games = {key: cards_for_scripts(game.default_rules) for key, game in GAMES.items()}
    if isinstance(rules := context.get("rules"), Rules) and rules.is_own:
        games[rules.game] = cards_for_scripts(rules)
    return json_script(games, "packs")


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, name: str, label: str) -> str:
    address = reverse(name)
    here = "request" in context and context["request"].path.startswith(address)
    return format_html('<a href="{}" {}>{}</a>', address, "aria-current=page" if here else "", label)


@register.simple_tag
def manual_link(place: str, label: str = "") -> str:
    """To a page of the manual, or to a heading on it, as in `guides/club#each-evening`."""
    page, mark, heading = place.partition("#")
    address = reverse("manual_page", args=[f"{page}/"]) + mark + heading
    return format_html('<a href="{}" hreflang="en">{}</a> ', address, label or _("Help with this page"))


@register.simple_tag
def page_scripts() -> str:
    """What every page has, the admin's too: the scripts' catalogue, and the script that looks after forms and times."""
    return format_html(
        '{}<script type="module" src="{}"></script>', _catalogue(language.current()), static("games/js/page.js")
    )


@cache
def _catalogue(code: str) -> str:
    view = JSONCatalog()
    view.translation = DjangoTranslation(code, "djangojs", [str(language.CATALOGUES)])
    return json_script(view.get_catalog(), "catalogue")


@register.filter
def words(key: str | None, game: Game[Any] | str | None = None) -> str:
    return wording.word_for(key, game) if key else _NOTHING


@register.filter
def or_dash(value: object) -> object:
    return _NOTHING if value is None else value


@register.filter
def signed(number: float | None, digits: int = 2) -> str:
    if number is None:
        return _NOTHING
    return _number(number, f"+,.{digits}f") if round(number, digits) else _number(0, f".{digits}f")


@register.filter
def percent(share: float | None, digits: int = 1) -> str:
    return _NOTHING if share is None else _number(share, f".{digits}%")


@register.filter
def figure(number: float | None, digits: int = 2) -> str:
    return signed(number, digits).removeprefix("+")


@register.filter
def points(number: float | None) -> str:
    """With only the decimals that a tie gives."""
    return _NOTHING if number is None else _number(number, ",.2f").rstrip("0").rstrip(".,")


def _number(number: float, form: str) -> str:
    return language.filled(f"{{number:{form}}}", number=number).replace("-", "−")


@register.filter
def signed_span(interval: Interval | None, digits: int = 2) -> str:
    return (
        _("{low} to {high}", low=signed(interval[0], digits), high=signed(interval[1], digits))
        if interval
        else _NOTHING
    )


@register.filter
def percent_span(interval: Interval | None) -> str:
    return _("{low} to {high}", low=percent(interval[0]), high=percent(interval[1])) if interval else _NOTHING


@register.filter
def when(moment: datetime | None) -> str:
    """A date and time in the reader's zone, which it names."""
    if moment is None:
        return _NOTHING
    zone = timezone.get_current_timezone_name()
    return format_html('<time datetime="{}" data-zone="{}">{}</time>', moment.isoformat(), zone, _in_words(moment))


@register.filter
def ago(moment: datetime) -> str:
    """Not Django's `naturaltime`, whose Swedish lacks a word."""
    seconds = (timezone.now() - moment).total_seconds()
    if abs(seconds) < 60:
        words = _("just now") if seconds >= 0 else _("in a moment")
    elif seconds > 0:
        words = _("{time} ago", time=timesince(moment, depth=1))
    else:
        words = _("in {time}", time=timeuntil(moment, depth=1))
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), _in_words(moment), words)


def _in_words(moment: datetime) -> str:
    return f"{date_format(timezone.localtime(moment), 'j F Y, H:i')} ({timezone.get_current_timezone_name()})"


@register.filter
def day(played_at: str | date | None) -> str:
    """A game's day, as far as it is known. It is the same for every reader."""
    return dates.in_words(str(played_at or ""))


@register.filter
def as_text(value: object) -> str:
    """For an id, which is not to be formatted as a number."""
    return str(value)


@register.inclusion_tag("site/parts/pager.html")
def pager(page: Page[Any] | None, *, by_rank: bool = False) -> dict[str, object]:
    """The links are the page's own address with another cursor, so they need nothing more from its view."""
    cursors = {"previous": page.previous, "next": page.next} if page else {}
    return {name: str(cursor) for name, cursor in cursors.items() if cursor} | {"by_rank": by_rank}


@register.filter
def roughly(span: timedelta) -> str:
    seconds = ceil(span.total_seconds())
    if seconds < 120:
        return ngettext("{count:,} second", "{count:,} seconds", seconds)
    if seconds < 7200:
        return ngettext("{count:,} minute", "{count:,} minutes", seconds // 60)
    return ngettext("{count:,} hour", "{count:,} hours", seconds // 3600)


register.filter("may_write", roles.may_write)
register.filter("may_administer", roles.may_administer)
