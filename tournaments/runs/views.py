"""The pages of tournaments, with staff's buttons. The admin has the same buttons, with a `next` that leads back."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.common.errors import InvalidError
from games.common.language import _, ngettext
from games.players.finding import slugs_seen
from games.records.record import LONGEST
from games.site import roles
from games.site.db.paging import page_of
from games.site.filters import Filters
from games.site.forms import Question, button, confirming, flashing_refusals, form_page, onward, posted, unless_gone
from games.site.inputs import ID_PATTERN, paging
from games.site.roles import caller
from games.site.scopes import OPERATOR, VISITOR, Reader, reader_of
from games.site.serving.heavy import heavy, in_a_helper
from games.spaces import audiences
from games.spaces.models import Space
from games.tables import listings
from games.tables.models import Table
from games.tables.search import Search
from games.tables.views.tables import checked_step, replay_page
from games.variants.models import Variant
from tournaments.ratings import reruns
from tournaments.ratings.ladders import Rating, ladders
from tournaments.runs import charts, creating, delays, demo, describing, lifecycle, replaying, results
from tournaments.runs.finding import helper_for_a_game, listed_tournaments, tournament_or_404, tournament_with_game
from tournaments.runs.forms import TournamentPageForm
from tournaments.runs.inputs import ListFilter
from tournaments.runs.models import Setup, Tournament
from tournaments.schedules.models import Schedule

_LISTED = 6
_SCHEDULES_LISTED = 20


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    # Anybody can start a club's round and name it, so those are kept off the front page.
    public = listed_tournaments(VISITOR).filter(space=Space.SITE).order_by("-pk")
    # Asked apart, or SQLite would look through all that are public for the few that run.
    running = Tournament.objects.visible_to(OPERATOR).filter(status=Tournament.Status.RUNNING)
    context = {
        "running": public.filter(pk__in=running)[:_LISTED],
        "recent": public.exclude(status=Tournament.Status.RUNNING)[:_LISTED],
        "tables": listings.tables(
            Search(
                reader=reader_of(request),
            ),
            cursor=None,
            size=_LISTED,
        ).rows,
    }
    return render(request, "runs/home.html", context)


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    reader = reader_of(request)
    filters = Filters(ListFilter, request.GET, reader, first=("status", "variant", "schedule"))
    context: dict[str, object] = {"filters": filters}
    if not filters.errors:
        window = paging(filters.values)
        context["page"] = page_of(listed_tournaments(reader).filter(**filters.values), **window)
        ratings = ladders(reader, filters.values.get("variant"), filters.values.get("space"))
        context["ratings"], context["seen"] = (
            _by_variant(ratings, reader),
            slugs_seen(reader, (each.player for each in ratings)),
        )
        context["schedules"] = _schedules(filters.values, reader)
    return render(request, "runs/list.html", context, status=filters.status)


@form_page
def new(request: HttpRequest) -> HttpResponse:
    check_is_staff(request)
    form = TournamentPageForm(posted(request), user=caller(request), label_suffix="")
    if form.is_valid():
        with flashing_refusals(request):
            return redirect("tournament", form.create().pk)
    return render(request, "runs/new.html", {"form": form})


@require_safe
def tournament(request: HttpRequest, tournament_id: int) -> HttpResponse:
    found = tournament_or_404(tournament_id, reader_of(request))
    standings = results.standings_of(found)
    context = {
        "tournament": found,
        "description": describing.of_tournament(found),
        "block_explained": describing.of_a_block(),
        "round": getattr(found, "round", None),
        "is_sealed": replaying.is_sealed_for(reader_of(request), found),
        "audience": audience_of(found),
        "rerun": reruns.revealed().filter(pk=found.pk).first(),
        "held_up": delays.held_up(found),
        "standings": standings,
        "standings_chart": charts.standings_chart(standings),
        "curves": charts.curves(standings, results.curves_of(found)),
        "heat_map": charts.heat_map(standings),
        "stages": [list(groups) for _stage, groups in groupby(standings.stages, attrgetter("stage"))],
        "tables": listings.tables(
            Search(reader=reader_of(request), tournament=found.pk), cursor=None, size=_LISTED
        ).rows,
    }
    return render(request, "runs/tournament.html", context)


@require_safe
def find_game(request: HttpRequest, tournament_id: int) -> HttpResponse:
    """Where the form that asks for a game's number leads."""
    number = request.GET.get("number", "")
    if not re.fullmatch(ID_PATTERN, number):
        raise InvalidError(_("Give the number of a game."), code="invalid")
    return redirect("tournament-game", tournament_id, int(number))


@heavy(helper_for_a_game)
@require_safe
def game(request: HttpRequest, tournament_id: int, number: int) -> HttpResponse:
    found = tournament_with_game(request, tournament_id, number)
    if found.keep == Tournament.Keep.GAMES:
        return redirect("table", replaying.stored_table(found, number).pk)
    if replaying.is_sealed_for(reader_of(request), found):
        return _own_game(request, found, number)
    return replay_page(
        request,
        replaying.record_of_game(found, number) | {"title": replaying.title_of_game(found, number)[: LONGEST["title"]]},
        back=(reverse("tournament", args=[found.pk]), found.title),
        download=reverse("api:tournament-game", args=[found.pk, number]),
        audience=audiences.members() if replaying.is_sealed_for(VISITOR, found) else audience_of(found),
    )


def _own_game(request: HttpRequest, round_: Tournament, number: int) -> HttpResponse:
    """The page holds no card. Its script asks the API, which gives only what the entrant's seat saw."""
    game = replaying.watch(round_, number, reader_of(request))
    step = checked_step(request, game.transcript)
    seat = game.viewpoint(step.get("seat"))
    events = reverse("api:tournament-game-events", args=[round_.pk, number])
    context = {
        "tournament": round_,
        "rules": round_.variant.rules,
        "round": getattr(round_, "round", None),
        "audience": audiences.only_you(),
        "title": replaying.title_of_game(round_, number),
        "viewpoints": [(seat, game.shown_names[seat or 0])],
        "data": {
            "api": events.removesuffix("events/"),
            "names": game.shown_names,
            "seq": len(game.transcript),
            "at": step.get("at"),
            "seat": seat,
        },
    }
    return render(request, "runs/own_game.html", context)


def audience_of(setup: Setup) -> str:
    return audiences.of_space(setup.space, withheld=setup.visibility == Space.Visibility.PRIVATE)


def _by_variant(ratings: Sequence[Rating], reader: Reader) -> list[tuple[Variant, list[Rating]]]:
    variants = Variant.objects.visible_to(reader).in_bulk({each.variant for each in ratings}, field_name="slug")
    return [(variants[slug], list(rows)) for slug, rows in groupby(ratings, attrgetter("variant"))]


def _schedules(wanted: Mapping[str, Any], reader: Reader) -> QuerySet[Schedule]:
    """Those that fit the filters. None has a club's rounds."""
    fields = {"schedule__in": "pk__in", "variant": "variant", "created_by__space": "created_by__space"}
    found = Schedule.objects.visible_to(reader).filter(
        **{own: wanted[name] for name, own in fields.items() if name in wanted}
    )
    return found.none() if "space" in wanted else found.order_by("paused", "-pk")[:_SCHEDULES_LISTED]


@form_page
def cancel(request: HttpRequest, tournament_id: int) -> HttpResponse:
    check_is_staff(request)
    found = tournament_or_404(tournament_id, reader_of(request))
    if found.has_ended:
        messages.info(request, _("The tournament has ended already."))
        return back_to(request, "tournament", found.pk)
    question = Question(
        _("Cancel {name}?", name=found.title),
        goes=[describing.of_games_left(found.games - found.games_played)],
        stays=_("The games that were played stay. A cancelled tournament cannot be resumed."),
        button=_("Cancel the tournament"),
        decline=_("Let it go on"),
        back=onward(request) or reverse("tournament", args=[found.pk]),
    )
    done = _("The tournament is cancelled. The games that were played stay.")
    return confirming(request, question, lambda _typed: lifecycle.cancel(found.pk), done=done)


@button
def run_again(request: HttpRequest, tournament_id: int) -> HttpResponse:
    check_is_staff(request)
    with flashing_refusals(request):
        again = creating.run_again(tournament_or_404(tournament_id, reader_of(request)), by=caller(request))
        messages.success(request, _("This is the new tournament. It has the same settings, and a new seed."))
        return redirect("tournament", again.pk)
    return back_to(request, "tournament", tournament_id)


@heavy(in_a_helper)
@form_page
@unless_gone("tournaments")
def remove(request: HttpRequest, tournament_id: int) -> HttpResponse:
    check_is_staff(request)
    found = tournament_or_404(tournament_id, reader_of(request))
    goes = [_("its standings, and its part in the ratings")]
    if games := Table.objects.visible_to(reader_of(request)).filter(tournament_id=found.pk).count():
        goes.append(ngettext("{count:,} game", "{count:,} games", games))
    question = Question(
        _("Delete {name}?", name=found.title),
        goes=goes,
        button=_("Delete it"),
        back=reverse("tournament", args=[found.pk]),
        stays=_("Its season keeps the round’s points.") if found.club else "",
        obstacle="" if found.has_ended else _("Cancel this tournament first."),
    )
    return confirming(
        request,
        question,
        lambda _confirm: lifecycle.remove(found),
        done=_("The tournament is deleted."),
        then=reverse("tournaments"),
    )


@heavy(in_a_helper)
@button
def remove_demo(request: HttpRequest) -> HttpResponse:
    check_is_staff(request)
    demo.remove()
    messages.success(request, _("The demo league is removed."))
    return redirect(onward(request) or "home")


def check_is_staff(request: HttpRequest) -> None:
    if not roles.may_administer(request.user):
        raise PermissionDenied


def back_to(request: HttpRequest, page: str, key: int) -> HttpResponse:
    return redirect(onward(request) or reverse(page, args=[key]))
