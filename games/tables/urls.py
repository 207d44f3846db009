from django.urls import path, re_path

from games.site.inputs import ID_PATTERN
from games.tables.api import analysis, unknowns
from games.tables.api.tables import Deals, Eliminations, Swaps
from games.tables.views import history, tables

_TABLE = rf"^tables/(?P<id>{ID_PATTERN})"

pages = [
    path("tables/<int:table_id>/", tables.table_page, name="table"),
    path("tables/<int:table_id>/revisions/<int:revision>/", tables.table_page),
    path("tables/<int:table_id>/share/", tables.share, name="table-share"),
    path("tables/<int:table_id>/remove/", tables.remove, name="table-remove"),
    path("history/", history.history, name="history"),
    re_path(r"^history/(?P<kind>tables|deals|swaps|exits)/$", history.history, name="history"),
    path("account/games/", history.own_games, name="own-games"),
]

routes = [
    path("deals/", Deals.as_view()),
    path("swaps/", Swaps.as_view()),
    path("eliminations/", Eliminations.as_view()),
    re_path(rf"{_TABLE}/odds/$", analysis.ChoiceOdds.as_view()),
    re_path(rf"{_TABLE}/review/$", analysis.TableReview.as_view()),
    re_path(rf"{_TABLE}/what-if/$", analysis.DealWhatIf.as_view()),
    re_path(rf"{_TABLE}/unknowns/$", unknowns.TableUnknowns.as_view()),
]
