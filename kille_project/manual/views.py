"""The manual's pages and its search, in the site's frame."""

import msgspec
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views import static
from django.views.decorators.http import require_safe

from kille_project.manual.building import ensure_built

SEARCH = "search/"


@require_safe
def page(request: HttpRequest, name: str = "") -> HttpResponse:
    built = ensure_built() / name / "index.json"
    if not built.is_file():
        raise Http404
    template = "manual/search.html" if name == SEARCH else "manual/page.html"
    return render(request, template, {"page": msgspec.json.decode(built.read_bytes())})


@require_safe
def file(request: HttpRequest, name: str) -> HttpResponseBase:
    """A picture, an example, or what the search needs."""
    response = static.serve(request, name, document_root=str(ensure_built()))
    # Its address stays the same in the next release.
    response["Cache-Control"] = "no-cache"
    return response
