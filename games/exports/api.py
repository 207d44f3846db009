"""History on its way out: records, and the flat tables."""

from functools import partial
from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from games.exports import exports, files
from games.site.api.routes import Export, route
from games.site.headings import Headings
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.heavy import download
from games.site.serving.rate_limits import caller_of
from games.tables.filters import HistoryFilter
from games.tables.search import Search

_ROWS = {
    "results": "each seat",
    "hands": "each player in each deal that has ended",
    "choices": "each choice in each deal that has ended",
}


class RecordsExport(Export):
    @route("export_records", query=HistoryFilter, responses={(200, "application/x-ndjson"): OpenApiTypes.BINARY})
    def get(self, request: Request, query: dict[str, Any]) -> StreamingHttpResponse:
        """The records of the tables that `tables/` lists for the same filters, a line each, in the order stored."""
        chunks = exports.ids_in_chunks(Search(reader=reader_of(request), **query).tables())
        content = (helpers.for_exports.call(caller_of(request), exports.ndjson_of, ids) for ids in chunks)
        return download(request, content, "records.ndjson", "application/x-ndjson")


class WorkbookFilter(HistoryFilter, Headings):
    pass


def flat_export(name: str, extension: str) -> type[Export]:
    """A view for each file, so that each is an operation of its own in the OpenAPI document."""
    kind, is_text = files.MEDIA_TYPES[extension], extension == "csv"

    class FlatExport(Export):
        @route(
            f"export_{name}" if is_text else f"export_{name}_{extension}",
            query=WorkbookFilter if extension == "xlsx" else HistoryFilter,
            responses={(200, kind): OpenApiTypes.STR if is_text else OpenApiTypes.BINARY},
            description=f"For the tables that fit the filters of `tables/`, a row for {_ROWS[name]}. "
            "A filter chooses whole games, so `player` gives their opponents' rows too.",
        )
        def get(self, request: Request, query: dict[str, Any]) -> StreamingHttpResponse:
            call, headings = partial(helpers.for_exports.call, caller_of(request)), query.pop("headings", None)
            tables = Search(reader=reader_of(request), **query).tables()
            content = files.stream(tables, name, extension, headings=headings, call=call)
            return download(request, content, f"{name}.{extension}", f"{kind}; charset=utf-8" if is_text else kind)

    return FlatExport
