"""Teaches drf-spectacular our ways. Replies are msgspec structs, so one class gives both the JSON and its schema."""

from typing import Any

import msgspec
from drf_spectacular import openapi
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.plumbing import ComponentIdentity, ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse

from games.rules.registry import GAMES
from games.site.headings import Headings

_ERRORS = {
    "400": "The input is wrong.",
    "401": "A valid token or login is needed.",
    "403": "The caller may not do this.",
    "404": "There is no such thing.",
    "409": "It cannot be done as things stand.",
    "412": "The thing has changed since the ETag that was sent as If-Match.",
    "413": "The input is past a limit.",
    "415": "The body is not of a type that the route takes.",
    "422": "The Idempotency-Key was used for another request.",
    "429": "Too many requests. See Retry-After.",
    "503": "The database does not answer. See Retry-After.",
}


class AutoSchema(openapi.AutoSchema):
    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        # DRF loads this class while it defines APIView, which the errors' module needs.
        from games.site.api.errors import ErrorResponse  # noqa: PLC0415

        errors = {
            code: self._get_response_for_code(OpenApiResponse(ErrorResponse, why), code, ["application/json"])  # type: ignore[no-untyped-call]
            for code, why in _ERRORS.items()
            if self.method != "GET"
            or code not in ("412", "413", "415", "422")
            or (code == "413" and self.path.endswith(".xlsx"))
        }
        if self.method == "GET" and hasattr(self.view, "is_tagged") and self.view.is_tagged("{" in self.path):
            errors["304"] = {"description": "It is as it was for the ETag that was sent as If-None-Match."}
        return {**super()._get_response_bodies(direction), **errors}

    def get_override_parameters(self) -> list[Any]:
        if self.method == "GET":
            return [Headings] if any(each.format == "xlsx" for each in self.view.renderer_classes) else []
        why = (
            "Any text of your own. If the same request comes again with it within a day, it gets the first one's reply."
        )
        key = OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER, description=why)
        tag = OpenApiParameter("If-Match", str, OpenApiParameter.HEADER, description="The ETag that you last read.")
        is_of_a_thing = hasattr(self.view, "is_of_one") and self.view.is_of_one("{" in self.path)
        return [key, *[tag] * (is_of_a_thing or hasattr(self.view, "checks_if_match"))]

    def _is_list_view(self, serializer: object = None) -> bool:
        """A route names its whole reply, so nothing is to be wrapped in a list."""
        return False

    def _resolve_path_parameters(self, variables: list[str]) -> list[dict[str, Any]]:
        return [{"in": "path", "name": name, "schema": {"type": "string"}, "required": True} for name in variables]


class StructScheme(OpenApiSerializerExtension):
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: openapi.AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: openapi.AutoSchema, direction: Direction) -> Any:
        return ComponentIdentity(self.target.__name__)

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: Direction) -> dict[str, Any]:
        snapshots = [game.snapshot_type for game in GAMES.values()]
        _, components = _schemas([self.target])
        if "Snapshot" in components:
            references, more = _schemas(snapshots)
            mapping = {key: reference["$ref"] for key, reference in zip(GAMES, references, strict=True)}
            components |= more | {
                "Snapshot": {"oneOf": list(references), "discriminator": {"propertyName": "game", "mapping": mapping}}
            }
        for name, schema in components.items():
            # A generator would name two classes alike: the one for replies and the one for requests.
            schema.pop("title", None)
            _tidy(schema)
            if name != self.target.__name__:
                auto_schema.registry.register_on_missing(
                    ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, ComponentIdentity(name))
                )
        return dict(components[self.target.__name__])


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "games.accounts.tokens.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, str]:
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": "`Token ` and then the token.",
        }


class _SessionScheme(SessionScheme):
    target_class = "games.site.api.access.SessionAuthentication"


def _schemas(types: list[Any]) -> tuple[tuple[dict[str, Any], ...], dict[str, Any]]:
    """The only type of our own is a card. Users make packs, so no list has them all."""
    references, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}", schema_hook=lambda _: {"$ref": "#/components/schemas/Card"}
    )
    card = {"description": "A card's key. `cards/` says which a game or variant has.", "type": "string"}
    return references, components | {"Card": card}


def _tidy(schema: Any) -> None:
    """Say the same in the words that client generators understand."""
    if isinstance(schema, list):
        for each in schema:
            _tidy(each)
    elif isinstance(schema, dict):
        if isinstance(schema.get("prefixItems"), list):
            schema["items"] = schema.pop("prefixItems")[0]
        if isinstance(schema.get("enum"), list):
            schema.setdefault("type", "string" if isinstance(schema["enum"][0], str) else "integer")
        if "discriminator" in schema and "anyOf" in schema:
            schema["oneOf"] = schema.pop("anyOf")
        _tidy(list(schema.values()))
