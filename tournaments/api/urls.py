from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from games.api.inputs import ID_PATTERN
from tournaments.api import experiments, ratings, schedules, tournaments

router = SimpleRouter()
router.register("tournaments", tournaments.Tournaments, basename="tournament")
router.register("schedules", schedules.Schedules, basename="schedule")
router.register("experiments", experiments.Experiments, basename="experiment")

urlpatterns = [
    re_path(
        rf"^tournaments/(?P<id>{ID_PATTERN})/games/(?P<n>{ID_PATTERN})/record/$",
        tournaments.TournamentGame.as_view(),
        name="tournament-game",
    ),
    path("ratings/", ratings.Ratings.as_view()),
    *router.urls,
]
