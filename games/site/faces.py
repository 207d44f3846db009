"""Where each card's face is drawn, and the plain face of a card that has no picture."""

from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.common.text import is_printable
from games.rules.card_names import KILLE_PACK
from games.rules.cards import PackCard
from games.rules.options import Rules
from games.rules.packs import Pack
from games.rules.registry import GAMES
from games.rules.relatives.checks import LONGEST_NAME
from games.rules.relatives.options import RelativeRules

_A_DAY = 24 * 60 * 60
# How many letters fit across the face at the name's full size.
_LETTERS_ACROSS = 8


def face_of(card: PackCard) -> str:
    """The address of an SVG symbol. A user's card has one of our pictures if it has that card's key and name."""
    own = card.pack
    for pack in (GAMES[own.key].pack, *(game.pack for game in GAMES.values())) if own.is_own else (own,):
        if card in pack.by_key and pack.names[pack.by_key[card]].english == own.names[card].english:
            return f"{_file_of(pack)}#{card}"
    return f"{reverse('plain-face')}?{urlencode({'name': own.name_of(card)})}#face"


def back_of(pack: Pack) -> str:
    return f"{_file_of(pack)}#back"


def _file_of(pack: Pack) -> str:
    return static("games/cards.svg" if pack is KILLE_PACK else f"games/packs/{pack.key}.svg")


def cards_for_scripts(rules: Rules) -> dict[str, Any]:
    """What the pages' scripts need to draw and name the cards."""
    pack = rules.whole_pack
    cards = {
        card: {
            "name": pack.name_of(card),
            "phrase": pack.a_card(card),
            "face": face_of(card),
            "call": (call := names.call)
            and {"said": call.native or call.swedish, "meaning": call.meaning, "language": pack.language_code},
        }
        for card, names in pack.names.items()
    }
    lives = {"inn": rules.inn, "sheltered": rules.sheltered} if isinstance(rules, RelativeRules) else None
    return {"back": back_of(pack), "cards": cards, "lives": lives}


@login_not_required
@require_safe
@cache_control(private=True, max_age=_A_DAY)
def plain_face(request: HttpRequest) -> HttpResponse:
    """It is made from the name alone, so it tells nothing of anybody's pack."""
    name = request.GET.get("name", "").strip()
    if not 0 < len(name) <= LONGEST_NAME or not is_printable(name):
        raise Http404
    is_a_number = name.isdecimal() and len(name) <= 3
    context = {
        "mark": name if is_a_number else next(filter(str.isalnum, name.removeprefix("The ")), name[0]).upper(),
        "name": "" if is_a_number else name.upper(),
        "is_long": len(name) > _LETTERS_ACROSS,
        "is_very_long": len(name) > 2 * _LETTERS_ACROSS,
    }
    return render(request, "site/plain_face.svg", context, content_type="image/svg+xml")
