from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Struct, UnsetType
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts.users import as_registered
from games.common.errors import InvalidError
from games.common.language import _
from games.rules.card_names import KILLE_PACK
from games.rules.cards import PackCard
from games.rules.options import Options
from games.rules.registry import DEFAULT_VARIANT, GAMES
from games.rules.relatives.cards import Power
from games.rules.relatives.options import RelativeRules
from games.site.api.conditions import Tagged
from games.site.api.routes import SlugViewSet, one_page, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import Input, Paged, Text, paging
from games.site.replies import reply
from games.site.roles import caller
from games.site.scopes import reader_of
from games.variants import variants
from games.variants.fields import VariantSlug
from games.variants.models import Variant
from games.variants.variants import preset


class VariantInfo(Struct):
    """A game and its options. A preset has no owner.

    A game with lives also has its `definition`, which is every option, the pack included. Its `rules` have them all
    only if it is not one of ours.
    """

    slug: str
    name: str
    game: str
    rules: Options
    owner: str | None
    definition: Options | UnsetType = UNSET


class VariantFilter(Paged):
    game = serializers.ChoiceField(list(GAMES), required=False, help_text="Only this game's.")
    owner = Text(required=False, help_text="A user's name.")


class VariantChange(Input):
    name = Text(max_length=100, required=False, help_text="What pages call it.")
    rules = serializers.DictField(required=False, help_text="The options that differ.")


class NewVariant(VariantChange):
    slug = Text(
        max_length=200,
        required=False,
        help_text="By default it is made from the name. Your user name is put before it.",
    )
    based_on = VariantSlug(required=False, help_text=f"By default the first preset of `game`, or `{DEFAULT_VARIANT}`.")
    game = serializers.ChoiceField(list(GAMES), required=False, help_text="In place of `based_on`.")


class Variants(SlugViewSet, Tagged):
    def thing(self, request: Request, **path: str) -> Variant:
        return get_object_or_404(_variants(request), **path)

    @route("list_variants", page_of_type(VariantInfo), query=VariantFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """The variants, the oldest first."""
        window = paging(query)
        if "owner" in query:
            query["space__handle"] = as_registered(query.pop("owner"))
        page = page_of(_variants(request).filter(**query), newest_first=False, **window)
        return paged(request, page, [_info(variant) for variant in page.rows])

    @route("get_variant", VariantInfo)
    def retrieve(self, request: Request, slug: str) -> VariantInfo:
        """A variant with all its options. A game with lives also has its whole `definition`."""
        return _info(get_object_or_404(_variants(request), slug=slug))

    @route("create_variant", VariantInfo, code=201, body=NewVariant)
    def create(self, request: Request, body: dict[str, Any]) -> VariantInfo:
        """Make a variant of your own, from another and the options that differ.

        To change one card of a game with lives, read its `definition` from `variants/{slug}/`, edit that, and send it
        as `rules`.
        """
        if "name" not in body and "slug" not in body:
            raise InvalidError(_("A variant needs a name."), code="required", field="name")
        game = body.get("game")
        based_on = body.get("based_on") or preset(next(iter(GAMES[game].presets)) if game else DEFAULT_VARIANT)
        _check_is_of(based_on, game)
        name = body.get("name") or body["slug"][:100]
        return _info(
            variants.create_variant(
                space=caller(request).space,
                name=name,
                based_on=based_on,
                options=body.get("rules", {}),
                slug=body.get("slug", ""),
            )
        )

    @route("change_variant", VariantInfo, body=VariantChange)
    def partial_update(self, request: Request, slug: str, body: dict[str, Any]) -> VariantInfo:
        """Rename a variant of your own at any time, or change its rules until it has been played. Its slug stays."""
        variant = get_object_or_404(_variants(request), slug=slug)
        return _info(
            variants.change_variant(variant, by=caller(request), name=body.get("name"), options=body.get("rules", {}))
        )

    @route("delete_variant", code=204)
    def destroy(self, request: Request, slug: str) -> None:
        """Remove a variant of your own, until it has been played."""
        variants.delete_variant(get_object_or_404(_variants(request), slug=slug), by=caller(request))


def _check_is_of(variant: Variant | None, game: str | None) -> None:
    if variant and game not in (None, variant.game):
        reason = _("{slug!r} is a variant of {game}.", slug=variant.slug, game=variant.game)
        raise InvalidError(reason, code="wrong_game", field="game")


def _variants(request: Request) -> QuerySet[Variant]:
    return Variant.objects.visible_to(reader_of(request)).select_related("space")


def _info(variant: Variant) -> VariantInfo:
    rules = variant.rules
    definition = rules.every_option if isinstance(rules, RelativeRules) else UNSET
    return reply(VariantInfo, variant, rules=rules.options, owner=variant.space.owner, definition=definition)


class CardsQuery(Paged):
    game = serializers.ChoiceField(list(GAMES), required=False, help_text="By default the Kille pack is given.")
    variant = VariantSlug(required=False, help_text="In place of `game`.")


class CardCall(Struct):
    swedish: str
    english: str
    native: str | UnsetType = UNSET


class CardInfo(Struct):
    """A rank of the pack. `rank` counts from 0, the lowest. Cuccù's Fool has no rank of its own, and comes first.

    For a game that is not Swedish, `native` is the name or call where it comes from.
    In a game with lives, a card that does something when it is asked for has its `power`.
    """

    key: PackCard
    rank: int
    copies: int
    name: str
    swedish: str
    other_names: list[str]
    call: CardCall | None
    native: str | UnsetType = UNSET
    power: Power | UnsetType = UNSET


class Cards(APIView):
    @route("list_cards", page_of_type(CardInfo), query=CardsQuery)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """A game's or a variant's pack, from the lowest card up. It always comes as one page."""
        rules = query["variant"].rules if "variant" in query else GAMES[query.get("game", "one_card")].default_rules
        _check_is_of(query.get("variant"), query.get("game"))
        pack, powers = rules.pack, rules.powers if isinstance(rules, RelativeRules) else {}
        cards = [
            CardInfo(
                card,
                card.rank,
                pack.copies[card],
                english,
                swedish,
                list(others),
                call and CardCall(call.swedish, call.english, call.native or UNSET),
                UNSET if pack is KILLE_PACK else native or english,
                powers.get(card, UNSET),
            )
            for card, (english, swedish, others, call, native) in pack.names.items()
            if pack.copies[card]
        ]
        return one_page(cards)
