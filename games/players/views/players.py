"""The list of players, and one player's page with its buttons."""

from collections import Counter
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.activity.forms import as_it_was_shown, offer_undo
from games.common.language import _
from games.players import elsewhere, merging, players
from games.players.aliases import names_of
from games.players.finding import player_or_404, players_like, slugs_seen
from games.players.forms import MergeForm, NamesForm
from games.players.models import Player
from games.players.replies import player_info
from games.records.record import LONGEST_NAME
from games.site import versions
from games.site.filters import Filters
from games.site.forms import button, unless_gone
from games.site.inputs import Paged, Text, paging
from games.site.roles import caller
from games.site.scopes import OPERATOR, reader_of
from games.spaces import audiences
from games.stats import head_to_head, recent, stats
from games.stats.form import GAMES_IN_FORM, form_by_day
from games.stats.views import MAIN_FILTERS, form_chart, swaps_chart
from games.tables import listings
from games.tables.filters import StatsFilter
from games.tables.search import Search

_MOST_FOUND = 100
_RECENT_TABLES = 10
_UNSTORED_LISTED = 10
_RIVALS_LISTED = 8
_DAYS_OF_FORM = 60


class _PlayerFilter(Paged):
    search = Text(required=False, max_length=LONGEST_NAME)


@button
def rename(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_or_404(slug, reader_of(request))
    form = NamesForm(request.POST, player=player)
    permissions.check_may_change_player(request.user, player)
    if form.is_valid():
        with form.showing_refusals():
            change = {"anonymous": True} if form.cleaned_data["anonymous"] else form.cleaned_data
            player = players.change_player(player, by=caller(request), **change)
            messages.success(request, _("The name is saved."))
            form.tell_of_others(request)
    form.flash_errors(request)
    return redirect("player", player.slug)


@button
def merge(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_or_404(slug, reader_of(request))
    permissions.check_may_change_player(request.user, player)
    if player.slug != slug:  # The form was sent twice.
        return redirect("player", player.slug)
    form = MergeForm(request.POST, player=player)
    if form.is_valid():
        with form.showing_refusals(), as_it_was_shown(request, player):
            into = merging.merge(player, into=form.cleaned_data["into"], by=caller(request))
            done = _("The games of {name} now count for {other}.", name=player.name, other=into.name)
            offer_undo(request, into.space, done)
            return redirect("player", into.slug)
    form.flash_errors(request)
    return redirect("player", slug)


@button
@unless_gone("players")
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    player = get_object_or_404(Player.objects.visible_to(reader_of(request)), slug=slug)
    with as_it_was_shown(request, player):
        merging.remove_player(player, by=caller(request))
    offer_undo(request, player.space, _("{name} is removed.", name=player.name))
    return redirect("club-roster", player.club.slug) if player.club else redirect("account")


@require_safe
def player_list(request: HttpRequest) -> HttpResponse:
    """Those with the most games first, or else those whom the name fits."""
    reader = reader_of(request)
    filters = Filters(_PlayerFilter, request.GET, reader, first=("search",))
    context: dict[str, object] = {"filters": filters}
    if name := filters.values.get("search"):
        found = players_like(name, Player.objects.visible_to(reader), most=_MOST_FOUND)
        figures = {row.player: row for row in stats.players(Search(reader=reader), [each.pk for each in found])}
        unstored = Counter[int]()
        for row in elsewhere.unstored_results(found, reader):
            unstored[row.player_id] += row.games
        context["rows"] = [(each.slug, each.label, figures.get(each.slug), unstored[each.pk]) for each in found]
        context["seen"] = {player.slug for player in found}
    elif not filters.errors:
        context["page"] = page = stats.page_of_players(Search(reader=reader), **paging(filters.values))
        context["rows"] = [(row.player, row.name, row, 0) for row in page.rows]
        context["seen"] = slugs_seen(reader, (row.player for row in page.rows))
    return render(request, "players/players.html", context, status=filters.status)


@require_safe
def player(request: HttpRequest, slug: str) -> HttpResponse:
    found = player_or_404(slug, reader_of(request))
    if found.slug != slug:
        return redirect("player", found.slug)
    is_changeable = permissions.passes(permissions.check_may_change_player, request.user, found)
    filters = Filters(StatsFilter, request.GET, reader_of(request), first=MAIN_FILTERS)
    search = Search(reader=reader_of(request), **filters.values)
    rows = [] if filters.errors else stats.players(search, [found.pk])
    figures = rows[0] if rows else None
    aliases = names_of(found)
    unstored = elsewhere.unstored_results([found], search.reader)
    is_unused = is_changeable and not (
        Search(reader=OPERATOR, player=found).has_any() or elsewhere.has_been_entered(found)
    )
    context = {
        "player": player_info(found),
        "club": found.club,
        "aliases": aliases,
        "names_form": NamesForm(player=found) if is_changeable else None,
        "version": is_changeable and versions.version_of(found),
        "is_changeable": is_changeable,
        "merge_form": MergeForm(player=found) if is_changeable and found.kind == Player.Kind.PERSON else None,
        "is_own_bot": found.kind != Player.Kind.PERSON and permissions.may_read_faults(request.user, found),
        "filters": filters,
        "figures": figures,
        "game": search.game_of_cards,
        "swaps_chart": figures and swaps_chart(figures.swaps, search.game_of_cards),
        "tables": listings.tables(replace(search, player=found), cursor=None, size=_RECENT_TABLES).rows,
        "nets_of": [found.slug],
        "has_games": Search(reader=search.reader, player=found).has_any(),
        "is_removable": is_unused,
        "unstored": unstored[:_UNSTORED_LISTED],
        "unstored_games": sum(row.games for row in unstored),
        "has_more_unstored": len(unstored) > _UNSTORED_LISTED,
        "versions": found.versions.count() if is_changeable else 0,
        "audience": audiences.of_player(found),
    }
    if figures and found.kind == Player.Kind.PERSON:
        context |= _form_and_rivals(found, search)
    return render(request, "players/player.html", context, status=filters.status)


def _form_and_rivals(person: Player, search: Search) -> dict[str, Any]:
    latest = recent.games(replace(search, player=person))
    days = form_by_day(person.pk, latest.games)[-_DAYS_OF_FORM:]
    return {
        "latest": latest,
        "form_days": days,
        "form_chart": form_chart(days),
        "games_in_form": GAMES_IN_FORM,
        "rivals": head_to_head.most_met(person, latest, _RIVALS_LISTED),
    }
