from django.urls import path
from rest_framework.routers import SimpleRouter

from tournaments.schedules import api, views

pages = [
    path("schedules/new/", views.settings, name="schedule-new"),
    path("schedules/<int:schedule_id>/", views.schedule, name="schedule"),
    path("schedules/<int:schedule_id>/settings/", views.settings, name="schedule-settings"),
    path("schedules/<int:schedule_id>/remove/", views.remove, name="schedule-remove"),
    path("schedules/<int:schedule_id>/run/", views.run_schedule, name="schedule-run"),
    path("schedules/<int:schedule_id>/pause/", views.set_paused, {"paused": True}, name="schedule-pause"),
    path("schedules/<int:schedule_id>/resume/", views.set_paused, {"paused": False}, name="schedule-resume"),
]

router = SimpleRouter()
router.register("schedules", api.Schedules, basename="schedule")

routes = router.urls
