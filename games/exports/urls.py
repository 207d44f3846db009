from django.urls import path

from games.exports import api
from games.exports.columns import DATASETS
from games.exports.files import WRITERS

routes = [
    path("exports/records.ndjson", api.RecordsExport.as_view(), name="records-export"),
    *(
        path(f"exports/{name}.{extension}", api.flat_export(name, extension).as_view(), name=f"{name}-{extension}")
        for name in DATASETS
        for extension in WRITERS
    ),
]
