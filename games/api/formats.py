"""JSON in and out, and CSV out."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from rest_framework import parsers, renderers
from rest_framework.exceptions import ParseError

from games import limits, spreadsheets
from games.errors import TooLargeError

# DRF's messages are subclasses of str, which msgspec leaves to the hook.
_encoder = msgspec.json.Encoder(enc_hook=lambda text: "".join(str(text)))


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(limits.JSON_BYTES + 1)
        if len(body) > limits.JSON_BYTES:
            raise TooLargeError(f"A JSON body may have {limits.JSON_BYTES // limits.MEBIBYTE} MiB.", code="too_large")
        try:
            data = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"))
        except RecursionError:
            raise _too_deep() from None
        except ValueError as error:
            raise ParseError(f"The body is not JSON in UTF-8: {error}") from None
        _check_depth(data)
        return data


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        return b"" if data is None else _encoder.encode(data)


class CSVRenderer(renderers.BaseRenderer):
    """The `results` of a reply, a row each."""

    media_type = "text/csv"
    format = "csv"

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        (results,) = (field for field in msgspec.structs.fields(data) if field.name == "results")
        (row_type,) = results.type.__args__
        return spreadsheets.table_of(msgspec.to_builtins(data.results), row_type.__struct_fields__)


def _check_depth(data: object) -> None:
    level = [data]
    for _ in range(limits.JSON_DEPTH + 1):
        nested = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        if not nested:
            return
        level = [item for items in nested for item in items]
    raise _too_deep()


def _too_deep() -> ParseError:
    return ParseError(f"JSON may be nested {limits.JSON_DEPTH} deep.", code="too_deep")
