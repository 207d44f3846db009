"""The API's reference, from its OpenAPI document."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from drf_spectacular.generators import SchemaGenerator

from kille_project.manual.reference.markdown import anchor, codes, page, table

Schema = dict[str, Any]

# Each page's title, and the first words of the routes that are on it.
_PAGES = {
    "games": ("Games", ("tables", "turns", "deals", "swaps", "eliminations", "scorecards")),
    "files": ("Imports and exports", ("imports", "replay", "exports")),
    "players": ("Players and variants", ("players", "variants", "cards", "stats")),
    "tournaments": ("Tournaments and experiments", ("tournaments", "schedules", "ratings", "experiments")),
    "clubs": ("Clubs and seasons", ("clubs", "seasons", "rounds")),
    "accounts": ("Accounts", ("auth", "me", "users", "activity")),
    "changes": ("Changes and webhooks", ("changes", "webhooks")),
}
_INTRODUCTION = (
    "The routes are under `/api/v1/`. Begin with [Writing a client](../../guides/client-author.md). The examples are "
    "for the user `admin`, so put your own user name in place of that."
)
_OF_OBJECTS = (
    "What the routes reply with, and the parts of what they take. Replies may gain fields. A list that comes in pages "
    "is `{next, previous, results}`."
)
# The OpenAPI document has no name for any one of the events, and lists them all wherever one can come.
_EVENT = "Event"
_SAID_IN_WORDS = ("cursor", "page_size", "format", "headings")
# A route that has all the parameters of an earlier one refers to it, if they are at least so many.
_WORTH_A_REFERENCE = 8


class _Route(NamedTuple):
    heading: str
    operation: Schema

    @property
    def query(self) -> dict[str, Schema]:
        return {each["name"]: each for each in self.operation.get("parameters", ()) if each["in"] == "query"}

    @property
    def own_query(self) -> list[Schema]:
        return [each for name, each in self.query.items() if name not in _SAID_IN_WORDS]


def reference() -> dict[str, str]:
    document = SchemaGenerator().get_schema(public=True)
    by_word: dict[str, list[_Route]] = {word: [] for _, words in _PAGES.values() for word in words}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            by_word[operation["tags"][0]].append(_Route(f"{method.upper()} {path.removeprefix('/api/v1/')}", operation))
    writer = _Writer(document["components"]["schemas"])
    pages = {}
    for name, (title, words) in _PAGES.items():
        parts = [part for word in words for route in by_word[word] for part in writer.route(route, name)]
        pages[name] = page(f"API: {title}", [_INTRODUCTION, *parts])
    return pages | {"objects": page("API: Objects", [_OF_OBJECTS, *writer.objects()])}


def _name(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _meaning(schema: Schema) -> str:
    """That of a field which may be null can be on its other type."""
    return next((each["description"] for each in (schema, *schema.get("anyOf", ())) if "description" in each), "")


class _Writer:
    def __init__(self, components: dict[str, Schema]) -> None:
        self._components = components
        self._events = {name for name in components if name.endswith(_EVENT)}
        self._linked: set[str] = set()
        # The routes that list many parameters, by a link to each.
        self._listing: dict[str, list[Schema]] = {}

    def route(self, route: _Route, on_page: str) -> Iterator[str]:
        yield f"## {route.heading}"
        yield route.operation["description"]
        yield from self._parameters(route, on_page)
        if content := route.operation.get("requestBody", {}).get("content", {}).get("application/json"):
            yield from self._body(content)
        yield self._reply(route)

    def objects(self) -> Iterator[str]:
        """Those that something links to. Writing one may link to more."""
        written: dict[str, list[str]] = {}
        while pending := self._linked - written.keys():
            for name in pending:
                written[name] = list(self._object(name))
        return (part for name in sorted(written) for part in written[name])

    def _parameters(self, route: _Route, on_page: str) -> Iterator[str]:
        own = route.own_query
        for link, shared in self._listing.items():
            if all(each in own for each in shared):
                own = [each for each in own if each not in shared]
                yield f"It takes the filters of {link}{', and also these' * bool(own)}."
                break
        if len(own) >= _WORTH_A_REFERENCE:
            self._listing[f"[`{route.heading}`]({on_page}.md#{anchor(route.heading)})"] = own
        if own:
            described = {each["name"]: each["schema"] | {"description": each["description"]} for each in own}
            yield self._inputs("parameter", described, [each["name"] for each in own if each.get("required")])

    def _body(self, content: Schema) -> Iterator[str]:
        schema = self._resolved(content["schema"])
        if any(map(_meaning, schema.get("properties", {}).values())):
            yield self._inputs("field of the body", schema["properties"], schema.get("required", ()))
        else:
            yield f"The body is {self._type(content['schema'])}."
        if content.get("example"):
            yield f"```json\n{json.dumps(content['example'], ensure_ascii=False)}\n```"

    def _inputs(self, heading: str, fields: dict[str, Schema], required: list[str]) -> str:
        rows = []
        for name, schema in fields.items():
            default = schema.get("default")
            notes = ["Required." * (name in required), _meaning(schema)]
            notes += [f"Default: `{json.dumps(default)}`."] * (default not in (None, "", [], {}, False))
            rows.append((f"`{name}`", self._type(schema), " ".join(notes)))
        return table((heading, "type", "meaning"), rows)

    def _reply(self, route: _Route) -> str:
        contents = [reply.get("content", {}) for code, reply in route.operation["responses"].items() if code < "300"]
        kinds = [
            self._type(each["application/json"]["schema"]) if "application/json" in each else "a file"
            for each in contents
            if each
        ]
        said = f"Reply: {' or '.join(dict.fromkeys(kinds)) or 'empty'}."
        return said + " It also comes as `?format=csv` and `xlsx`." * ("format" in route.query)

    def _object(self, name: str) -> Iterator[str]:
        yield f"## {name}"
        if name == _EVENT:
            yield "One of these, as its `type` says:"
            yield "\n".join(f"- {self._named(each)}" for each in sorted(self._events))
            return
        schema = self._components[name]
        yield schema.get("description", "")
        if "oneOf" in schema:
            yield f"It is {self._type(schema)}."
        if "enum" in schema:
            yield f"It is one of {self._type(schema)}."
        fields = schema.get("properties", {}).items()
        yield "\n".join(
            f"- `{field}`: {self._type(each)}. {_meaning(each)}".rstrip(". ") + "." for field, each in fields
        )

    def _resolved(self, schema: Schema) -> Schema:
        return self._components[_name(schema)] if "$ref" in schema else schema

    def _type(self, schema: Schema) -> str:
        if "$ref" in schema:
            return self._named(_name(schema))
        if kinds := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            if {_name(each) for each in kinds} == self._events:
                return self._link(_EVENT)
            return " or ".join(dict.fromkeys(map(self._type, kinds)))
        if "enum" in schema:
            return codes("null" if each is None else each for each in schema["enum"] if each != "")
        if isinstance(kind := schema.get("type", "anything"), list):
            return " or ".join(self._type(schema | {"type": each}) for each in kind)
        if kind == "array":
            return f"list of {self._enclosed(schema.get('items', {}))}"
        if kind == "object" and isinstance(values := schema.get("additionalProperties"), dict) and values:
            return f"object of {self._enclosed(values)}"
        if kind in ("integer", "number") and "minimum" in schema and schema.get("maximum", 10**12) < 10**9:
            return f"{kind}, {schema['minimum']:,} to {schema['maximum']:,}"
        return str(schema["format"] if kind == "string" and "format" in schema else kind)

    def _enclosed(self, schema: Schema) -> str:
        return f"({kind})" if " or " in (kind := self._type(schema)) else kind

    def _named(self, name: str) -> str:
        fields = self._components[name].get("properties", {})
        if re.search("(Page|List)$", name) and fields.keys() - {"next", "previous"} == {"results"}:
            return f"`results`, a {self._type(fields['results'])}{', in pages' * ('next' in fields)}"
        # What is sent has a second name, even where it is the same as what comes back.
        plain = name.removesuffix("Request")
        return self._link(plain if self._components.get(plain) == self._components[name] else name)

    def _link(self, name: str) -> str:
        self._linked.add(name)
        return f"[{name}](objects.md#{anchor(name)})"
