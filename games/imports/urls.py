from django.urls import path, re_path

from games.imports import api
from games.imports.views import correcting, importing
from games.site.inputs import ID_PATTERN

_TABLE = rf"^tables/(?P<id>{ID_PATTERN})"

pages = [
    path("tables/<int:table_id>/correct/", correcting.correct, name="table-correct"),
    path("tables/<int:table_id>/revisions/<int:number>/restore/", correcting.restore, name="table-restore"),
    path("import/", importing.import_page, name="import"),
    re_path(r"^import/scoresheet\.(?P<kind>csv|xlsx)$", importing.scoresheet, name="scoresheet"),
    path("import/<slug:key>/", importing.job_page, name="import-job"),
    re_path(r"^import/preview/(?P<part>events|state)/$", api.Preview.as_view()),
]

routes = [
    path("replay/", api.Replay.as_view()),
    path("imports/", api.Imports.as_view()),
    re_path(rf"{_TABLE}/revisions/$", api.Revisions.as_view(), name="table-revisions"),
    re_path(rf"{_TABLE}/revisions/(?P<n>[0-9]{{1,9}})/restore/$", api.Restoring.as_view()),
]
