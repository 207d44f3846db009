import json
from collections.abc import Iterator

from django.utils.text import capfirst
from msgspec import Struct, inspect

from games.rules.options import OptionValue, Rules, allowed_values
from games.rules.registry import GAMES, PRESETS, RELATIVES
from games.rules.relatives.cards import Power, Rank
from games.site.wording import option_name, option_value
from kille_project.manual.reference.markdown import codes, page, table

_INTRODUCTION = """An *option* is a rule that can be played in several ways. A *variant* is a named choice of options, \
and a *preset* is a variant that is built in. Commands, records and the API take a variant and any options that differ:

```shell
kille solve --variant classic --rules '{"harlequin": "dealt_low"}'
```

[The rules](rules.md) explain the games, and [the researcher's guide](../guides/researcher.md#change-a-rule) shows \
how to measure what an option does."""


def reference() -> str:
    presets = [(f"`{slug}`", each.name, f"`{each.rules.game}`") for slug, each in PRESETS.items()]
    parts = [_INTRODUCTION, "## Presets", table(("preset", "name", "game"), presets)]
    parts += ["## Every game", *_option("stake", {slug: each.rules for slug, each in PRESETS.items()})]
    families = {capfirst(game.label): [key] for key, game in GAMES.items() if key not in RELATIVES}
    for title, games in {**families, "Games with lives": list(RELATIVES)}.items():
        variants = {slug: each.rules for slug, each in PRESETS.items() if each.rules.game in games}
        names = dict.fromkeys(name for rules in variants.values() for name in rules.option_types if name != "stake")
        parts += [f"## {title}", *(part for name in names for part in _option(name, variants))]
    return page("Options", [*parts, "## A card of your own pack", *_fields(Rank), "## A card's power", *_fields(Power)])


def _option(name: str, variants: dict[str, Rules]) -> Iterator[str]:
    having = {slug: rules for slug, rules in variants.items() if name in rules.option_types}
    example = next(iter(having.values()))
    kind = inspect.type_info(example.option_types[name])
    yield f"### {name}"
    yield _description(kind)
    if name == "pack":
        return
    if not (values := list(example.listed_values().get(name, ()))):
        yield f"It is {allowed_values(kind)}."
    yield f"On the site it is **{option_name(name)}**:"
    presets_by_value: dict[str, list[str]] = {json.dumps(value): [] for value in values}
    for slug, rules in having.items():
        presets_by_value.setdefault(json.dumps(rules.every_option[name]), []).append(slug)
    yield "\n".join(_value(name, json.loads(value), slugs, len(variants)) for value, slugs in presets_by_value.items())


def _value(name: str, value: OptionValue, presets: list[str], most: int) -> str:
    words = f": {option_value(name, value)}" if isinstance(value, str) and name != "fool" else ""
    used = " (the default)" if len(presets) == most else f" (in {codes(presets)})" if presets else ""
    return f"- `{json.dumps(value)}`{words}{used}"


def _fields(struct: type[Struct]) -> Iterator[str]:
    kind = inspect.type_info(struct)
    fields = kind.fields if isinstance(kind, inspect.StructType) else ()
    yield struct.__doc__ or ""
    rows = [(f"`{each.name}`", "Required. " * each.required + _description(each.type)) for each in fields]
    yield table(("field", "meaning"), rows)


def _description(kind: inspect.Type) -> str:
    if not isinstance(kind, inspect.Metadata) or not kind.extra_json_schema:
        raise LookupError(f"{kind} has no description")
    return str(kind.extra_json_schema["description"])
