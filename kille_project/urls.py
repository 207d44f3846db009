from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from games.api.errors import NoSuchRoute
from games.web import errors
from kille_project import health

admin.site.site_header = admin.site.site_title = "Kille"

api_v1: list[URLPattern | URLResolver] = [
    path("", include("games.api.urls")),
    path("", include("tournaments.api.urls")),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="games/api_docs.html"),
        name="docs",
    ),
]

urlpatterns = [
    path("api/v1/", include((api_v1, "api"))),
    re_path(r"^api/", NoSuchRoute.as_view()),
    path("admin/", admin.site.urls),
    path("healthz", login_not_required(health.alive)),
    path("readyz", login_not_required(health.ready)),
    path("", include("games.web.urls")),
    path("", include("tournaments.web.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
