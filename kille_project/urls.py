"""Each feature's `urls.py` has its `pages` and its API `routes`, and its `admin.py` its part of the admin."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from games.site import views
from games.site.api.errors import NoSuchRoute
from games.site.features import of_each_feature
from kille_project.manual import urls as manual
from kille_project.monitoring import health, metrics


def _all(name: str) -> list[Any]:
    return [pattern for urls in of_each_feature("urls") for pattern in getattr(urls, name, ())]


# Here and not as Django starts, since only the web server needs the admin.
admin.autodiscover()
of_each_feature("admin")
admin.site.site_header = admin.site.site_title = "Kille"

_docs = SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="site/api_docs.html")
_api = [
    *_all("routes"),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", _docs, name="docs"),
]

urlpatterns = [
    path("api/v1/", include((_api, "api"))),
    re_path(r"^api/", NoSuchRoute.as_view()),
    path("admin/", admin.site.urls),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("metrics", metrics.metrics),
    path("language/<slug:code>/", views.choose_language, name="language"),
    # For the admin's pages, which name no icon.
    path("favicon.ico", login_not_required(RedirectView.as_view(url=static("games/icon.svg")))),
    *_all("pages"),
    *manual.pages,
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
