from django.urls import path
from rest_framework.routers import SimpleRouter

from games.feed import api, views
from games.site.inputs import ID_PATTERN

_WEBHOOK = "clubs/<slug:slug>/webhooks/<int:webhook_id>"

pages = [
    path("clubs/<slug:slug>/webhooks/", views.webhook_list, name="club-webhooks"),
    path(f"{_WEBHOOK}/", views.webhook, name="club-webhook"),
    path(f"{_WEBHOOK}/pause/", views.set_paused, {"paused": True}, name="club-webhook-pause"),
    path(f"{_WEBHOOK}/resume/", views.set_paused, {"paused": False}, name="club-webhook-resume"),
    path(f"{_WEBHOOK}/rotate/", views.rotate, name="club-webhook-rotate"),
    path(f"{_WEBHOOK}/test/", views.send_test, name="club-webhook-test"),
    path(f"{_WEBHOOK}/resend/", views.send_again, name="club-webhook-resend"),
    path(f"{_WEBHOOK}/deliveries/<int:delivery_id>/resend/", views.send_again, name="club-webhook-resend"),
    path(f"{_WEBHOOK}/remove/", views.remove, name="club-webhook-remove"),
]

router = SimpleRouter()
router.register("webhooks", api.Webhooks, basename="webhook")
router.register(rf"webhooks/(?P<id>{ID_PATTERN})/deliveries", api.Deliveries, basename="delivery")

routes = [
    path("changes/", api.Changes.as_view()),
    *router.urls,
]
