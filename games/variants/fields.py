"""A variant or a card in a body or a query string."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.text import capfirst
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.common.language import gettext_noop
from games.common.text import MOST_COMPARED, SUGGESTED
from games.rules.game import Game
from games.rules.one_card.base import SwappingGame
from games.rules.registry import CARD_KEYS
from games.rules.relatives.checks import KEY
from games.site.inputs import NamedSlug, menu_of
from games.site.scopes import Reader
from games.site.wording import card_name, word_for
from games.spaces.models import Space
from games.tables.derived.models import has_key
from games.tables.models import Table
from games.variants.models import Ruleset, Variant


class VariantSlug(NamedSlug):
    refusal = gettext_noop("There is no variant {name}{hint}.")

    def find(self, slug: str, reader: Reader) -> Variant | None:
        return Variant.objects.visible_to(reader).filter(slug=slug).first()

    def called(self, name: str, reader: Reader) -> list[Variant]:
        # SQLite folds only ASCII, so the case is compared here.
        wanted = name.casefold()
        return [each for each in self._all(reader) if wanted in (each.name.casefold(), each.label.casefold())][
            :SUGGESTED
        ]

    def like(self, name: str, reader: Reader) -> list[Variant]:
        """Those that have it in their name, or else have one that is spelt nearly so."""
        wanted, variants = name.casefold(), self._all(reader)
        if found := [each for each in variants if wanted in each.label.casefold()]:
            return found[:SUGGESTED]
        close = get_close_matches(wanted, {each.label.casefold() for each in variants[:MOST_COMPARED]}, SUGGESTED, 0.7)
        return [each for each in variants if each.label.casefold() in close][:SUGGESTED]

    def menu(self, reader: Reader) -> list[tuple[str, str]]:
        return menu_of(self._all(reader), self.described)

    def _all(self, reader: Reader) -> QuerySet[Variant]:
        return Variant.objects.visible_to(reader).order_by("pk").only("slug", "name", "space")

    def built_in(self) -> Iterable[str]:
        return Variant.objects.of(Space.SITE).values_list("slug", flat=True)


@extend_schema_field({"type": "string"})
class CardKey(serializers.ChoiceField):
    """One of `choices`, or the key of a card in a user's pack that the reader can see."""

    def __init__(self, choices: Iterable[str] = CARD_KEYS, **kwargs: Any) -> None:
        super().__init__(list(choices), **kwargs)
        self._is_only_cards = choices is CARD_KEYS

    def menu_for(self, game: Game[Any] | None) -> list[tuple[str, str]]:
        if game and self._is_only_cards:
            return [(key, card_name(key, game)) for key in game.pack.by_key]
        powers = game.shown_when_asked if isinstance(game, SwappingGame) and game.pack.is_own else ()
        own = [key for key in game.pack.by_key if key in powers or key in game.causes] if powers and game else []
        return [(key, str(capfirst(word_for(key, game)))) for key in dict.fromkeys([*self.choices, *own])]

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str) and data not in self.choices and KEY.fullmatch(data):
            reader, its = self.context["reader"], {"ruleset": OuterRef("pk")}
            named, played = (Exists(model.objects.visible_to(reader).filter(**its)) for model in (Variant, Table))
            if Ruleset.objects.filter(named | played, has_key("own_cards", data)).exists():
                return data
        return super().to_internal_value(data)
