from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from games.site.inputs import ID_PATTERN
from tournaments.runs import api, views

_GAME = rf"^tournaments/(?P<id>{ID_PATTERN})/games/(?P<n>{ID_PATTERN})"

pages = [
    path("", views.home, name="home"),
    path("tournaments/", views.tournaments, name="tournaments"),
    path("tournaments/new/", views.new, name="tournament-new"),
    path("tournaments/demo/remove/", views.remove_demo, name="demo-remove"),
    path("tournaments/<int:tournament_id>/", views.tournament, name="tournament"),
    path("tournaments/<int:tournament_id>/games/", views.find_game, name="tournament-games"),
    path("tournaments/<int:tournament_id>/games/<int:number>/", views.game, name="tournament-game"),
    path("tournaments/<int:tournament_id>/cancel/", views.cancel, name="tournament-cancel"),
    path("tournaments/<int:tournament_id>/run-again/", views.run_again, name="tournament-run-again"),
    path("tournaments/<int:tournament_id>/remove/", views.remove, name="tournament-remove"),
]

router = SimpleRouter()
router.register("tournaments", api.Tournaments, basename="tournament")

routes = [
    re_path(rf"{_GAME}/record/$", api.TournamentGame.as_view(), name="tournament-game"),
    re_path(rf"{_GAME}/events/$", api.TournamentGameEvents.as_view(), name="tournament-game-events"),
    re_path(rf"{_GAME}/state/$", api.TournamentGameState.as_view()),
    *router.urls,
]
