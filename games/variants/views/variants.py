"""The variants side by side, each one's own page, and the rules with a deal to step through."""

from typing import Any, NamedTuple

import msgspec
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.common.language import _
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.records.results import told
from games.rules.registry import GAMES, RELATIVES, game_of
from games.rules.visibility import Transcript
from games.site.db.paging import page_of
from games.site.filters import window_of
from games.site.forms import Question, confirming, form_page, unless_gone
from games.site.roles import caller
from games.site.scopes import Reader, reader_of
from games.site.wording import value_in
from games.spaces import spaces
from games.spaces.models import Space
from games.stats import stats
from games.stats.stats import VariantStats
from games.tables.search import Search
from games.variants.forms import description_of
from games.variants.models import Variant
from games.variants.variants import delete_variant, is_in_use

_MOST_OFFERED = 200
# Made up to show a swap, a card with a call, the stock, the showdown, and that the others are dealt again.
_EXAMPLE = {
    "variant": "no-reentry",
    "players": ["Ada", "Bo", "Cia", "Dag"],
    "deals": [
        {
            "cards": {"Ada": "2", "Bo": "9", "Cia": "inn", "Dag": "5"},
            "stock": ["11"],
            "moves": [
                {"player": name, "move": move}
                for name, move in [("Ada", "swap"), ("Bo", "swap"), ("Cia", "stand"), ("Dag", "swap")]
            ],
        },
        {"cards": {"Cia": "7", "Dag": "pig", "Ada": "wreath"}},
    ],
}


class OptionRow(NamedTuple):
    name: str
    description: str
    # For each variant, its value and whether that differs from the first variant's.
    values: list[tuple[str, bool]]


class Column(NamedTuple):
    variant: Variant
    figures: VariantStats | None


class Comparison(NamedTuple):
    game: str
    columns: list[Column]
    options: list[OptionRow]


@require_safe
def variants(request: HttpRequest) -> HttpResponse:
    """The presets, and beside them the users' variants that are named by `with`."""
    chosen = [slug for slug in request.GET.getlist("with") if slug.isprintable()]
    reader = reader_of(request)
    seen = Variant.objects.visible_to(reader)
    shown = list(seen.filter(Q(space=Space.SITE) | Q(slug__in=chosen)).order_by("pk"))
    played = stats.variants(Search(reader=reader))
    by_game = ([variant for variant in shown if variant.game == game] for game in GAMES)
    own = seen.filter(Q(space=reader.own_space) | Q(space__in=spaces.organised_by(request.user)))
    context = {
        "comparisons": [_compare(group, played, reader) for group in by_game if group],
        "custom": seen.exclude(space=Space.SITE).order_by("-pk")[:_MOST_OFFERED],
        "own": page_of(own, **window_of(request)),
        "chosen": chosen,
    }
    return render(request, "variants/variants.html", context)


@form_page
@unless_gone("variants")
def remove(request: HttpRequest, slug: str) -> HttpResponse:
    variant = get_object_or_404(Variant.objects.visible_to(reader_of(request)), slug=slug)
    permissions.check_may_change_variant(request.user, variant)
    question = Question(
        _("Delete {name}?", name=variant.name),
        goes=[_("the house rule {name}", name=variant.name)],
        button=_("Delete it"),
        can_be_undone=True,
        back=reverse("variants"),
        obstacle=_("Games or seasons are played by it, so it stays as long as they do.") if is_in_use(variant) else "",
    )
    return confirming(
        request,
        question,
        lambda _confirm: delete_variant(variant, by=caller(request)),
        done=_("The house rule is deleted."),
    )


def _compare(group: list[Variant], played: list[VariantStats], reader: Reader) -> Comparison:
    rules = [variant.rules for variant in group]
    options = [
        OptionRow(
            name,
            description_of(rules[0], name),
            [(value_in(each, name), each.every_option[name] != rules[0].every_option[name]) for each in rules],
        )
        for name in dict.fromkeys(name for each in rules for name in each.options)
    ]
    return Comparison(group[0].game, [_column(variant, played, reader) for variant in group], options)


def _column(variant: Variant, played: list[VariantStats], reader: Reader) -> Column:
    search, rules = Search(reader=reader, variant=variant), variant.rules
    rows = stats.variants(search) if search.stakes else played
    return Column(variant, next((row for row in rows if (row.game, row.rules) == (rules.game, rules.essence)), None))


@require_safe
def variant(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Variant.objects.visible_to(reader_of(request)), slug=slug)
    context = {
        "variant": found,
        "game": game_of(found.rules),
        "adapt": "variant-design" if found.rules.is_own else "variant-new",
        "may_change": permissions.may_change_variant(request.user, found),
    }
    return render(request, "variants/variant.html", context)


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {"games": GAMES, "first_relative": next(iter(RELATIVES)), "example": _example()}
    return render(request, "variants/rules.html", context)


def _example() -> dict[str, Any]:
    played = replay(parse_record(_EXAMPLE))
    transcript = Transcript(played.events)
    return {
        "names": played.record.players,
        "events": told(transcript.game, transcript.steps(), played.record.players),
        "states": msgspec.to_builtins([transcript.snapshot(at=at) for at in range(1, len(transcript) + 1)]),
    }
