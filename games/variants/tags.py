"""The template library `variants`."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.utils.text import capfirst

from games.common.language import _
from games.rules.options import Rules
from games.rules.registry import GAMES, PRESETS
from games.rules.relatives.options import RelativeRules
from games.site.rules_in_words import about_cards, course_of_a_game
from games.variants.variants import names_of_house_rules

register = template.Library()


@register.inclusion_tag("variants/parts/rules_in_words.html")
def rules_in_words(rules: Rules, *, in_full: bool = False) -> dict[str, Any]:
    """A game with lives is written out if it is a user's own, or `in_full`. Otherwise its options are listed."""
    if not (isinstance(rules, RelativeRules) and (in_full or rules.is_own)):
        return {"rules": rules}
    pack = rules.pack
    return {
        "cards": [(card, copies) for card, copies in pack.copies.items() if copies],
        "count": len(pack.cards),
        "language": pack.language_code,
        "powers": [(card, pack.names[card].call, text) for card, text in about_cards(rules)],
        "steps": course_of_a_game(rules),
    }


@register.filter
def variant_name(slug: str | None, game: str = "") -> str:
    return _variant_name(slug, game, _house_rules({slug}))


@register.filter
def with_variant_names(tables: Sequence[Any]) -> list[tuple[Any, str]]:
    names = _house_rules({table.variant for table in tables})
    return [(table, _variant_name(table.variant, table.game, names)) for table in tables]


def _house_rules(slugs: set[str | None]) -> dict[str, str]:
    return names_of_house_rules([slug for slug in slugs if slug and slug not in PRESETS])


def _variant_name(slug: str | None, game: str, house_rules: Mapping[str, str]) -> str:
    """A user's variant is told with its game, which its name may not say."""
    if slug in PRESETS:
        return _(PRESETS[slug].name)
    name = house_rules.get(slug, slug) if slug else None
    if not game:
        return name or _("House rules")
    label = capfirst(GAMES[game].label)
    return f"{name} ({label})" if name else _("{game}, with house rules", game=label)
