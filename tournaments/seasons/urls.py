from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from games.site.inputs import ID_PATTERN
from tournaments.seasons.api.hand_ins import Extensions, HandIns, Similarity
from tournaments.seasons.api.rounds import RoundOfBots, Rounds, ScoresheetsCsv, ScoresheetsXlsx
from tournaments.seasons.api.seasons import Entries, Seasons
from tournaments.seasons.finding import ROUND_PATTERN
from tournaments.seasons.views import evenings, hand_ins, rounds, seasons, sittings

_SEASON = rf"^seasons/(?P<season_id>{ID_PATTERN})"
_ROUND = rf"{_SEASON}/rounds/(?P<round_id>{ROUND_PATTERN})"
_SITTING = rf"{_ROUND}/sittings/(?P<sitting>[0-9]{{1,3}})"
_API_SEASON = rf"seasons/(?P<id>{ID_PATTERN})"
_API_ROUND = rf"^{_API_SEASON}/rounds/(?P<round_id>{ROUND_PATTERN})"

pages = [
    path("clubs/<slug:slug>/", seasons.club, name="club"),
    re_path(
        r"^clubs/(?P<slug>[-a-zA-Z0-9_]+)/seasons/new/(?P<kind>bots|people|championship)/$",
        seasons.new_season,
        name="season-new",
    ),
    re_path(rf"{_SEASON}/$", seasons.season, name="season"),
    re_path(rf"{_SEASON}/settings/$", seasons.settings, name="season-settings"),
    re_path(rf"{_SEASON}/share/$", seasons.share, name="season-share"),
    re_path(rf"{_SEASON}/end/$", seasons.end, name="season-end"),
    re_path(rf"{_SEASON}/remove/$", seasons.remove, name="season-remove"),
    re_path(rf"{_SEASON}/enter/$", seasons.enter, name="season-enter"),
    re_path(rf"{_SEASON}/withdraw/(?P<slug>[\w.@+-]+)/$", seasons.withdraw, name="season-withdraw"),
    re_path(rf"{_SEASON}/entries/$", hand_ins.overview, name="season-entries"),
    re_path(rf"{_SEASON}/entries/(?P<slug>[\w.@+-]+)/$", hand_ins.entry, name="season-entry"),
    re_path(rf"{_SEASON}/more-time/$", hand_ins.more_time, name="season-more-time"),
    re_path(rf"{_SEASON}/compare/$", hand_ins.compare, name="season-compare"),
    re_path(rf"{_SEASON}/similarity/$", hand_ins.alike, name="season-similarity"),
    re_path(rf"{_SEASON}/similarity/pair/$", hand_ins.pair, name="season-pair"),
    re_path(rf"{_SEASON}/start/$", rounds.start, name="round-start"),
    re_path(rf"{_SEASON}/plan/$", evenings.plan, name="evening-plan"),
    re_path(rf"{_SEASON}/final/$", evenings.cut, name="season-cut"),
    re_path(rf"{_SEASON}/projector/$", evenings.projector, name="season-projector"),
    re_path(rf"{_ROUND}/$", rounds.round_page, name="round"),
    re_path(rf"{_ROUND}/cancel/$", rounds.cancel, name="round-cancel"),
    re_path(rf"{_ROUND}/scoresheets/$", sittings.scoresheets, name="evening-scoresheets"),
    re_path(rf"{_SITTING}/tables/$", sittings.open_live, name="evening-tables"),
    re_path(rf"{_SITTING}/scorecards/$", sittings.scorecards, name="evening-scorecards"),
    re_path(rf"{_SITTING}/results/(?P<number>[0-9]{{1,3}})/$", sittings.result, name="evening-result"),
    re_path(rf"{_ROUND}/discard/$", evenings.discard, name="evening-discard"),
]

router = SimpleRouter()
router.register("seasons", Seasons, basename="season")
router.register(f"{_API_SEASON}/entries", Entries, basename="entry")
router.register(f"{_API_SEASON}/extensions", Extensions, basename="extension")
router.register(f"{_API_SEASON}/rounds", Rounds, basename="round")

routes = [
    re_path(rf"^{_API_SEASON}/hand-ins/$", HandIns.as_view()),
    re_path(rf"^{_API_SEASON}/similarity/$", Similarity.as_view()),
    re_path(rf"{_API_ROUND}/scoresheets\.csv$", ScoresheetsCsv.as_view(), name="scoresheets-csv"),
    re_path(rf"{_API_ROUND}/scoresheets\.xlsx$", ScoresheetsXlsx.as_view(), name="scoresheets-xlsx"),
    re_path(rf"^rounds/(?P<id>{ID_PATTERN})/$", RoundOfBots.as_view()),
    *router.urls,
]
