from django.urls import path
from rest_framework.routers import SimpleRouter

from tournaments.api import ratings, schedules, tournaments

router = SimpleRouter()
router.register("tournaments", tournaments.Tournaments, basename="tournament")
router.register("schedules", schedules.Schedules, basename="schedule")

urlpatterns = [path("ratings/", ratings.Ratings.as_view()), *router.urls]
