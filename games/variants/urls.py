from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from games.site import faces
from games.variants import api
from games.variants.views import making, variants

pages = [
    path("variants/", variants.variants, name="variants"),
    path("variants/new/", making.new_variant, name="variant-new"),
    path("variants/design/", making.design, name="variant-design"),
    re_path(r"^variants/(?P<slug>[\w.@+-]+)/$", variants.variant, name="variant"),
    re_path(r"^variants/(?P<slug>[\w.@+-]+)/rename/$", making.rename, name="variant-rename"),
    re_path(r"^variants/(?P<slug>[\w.@+-]+)/remove/$", variants.remove, name="variant-remove"),
    path("rules/", variants.rules, name="rules"),
    path("cards/plain.svg", faces.plain_face, name="plain-face"),
]

router = SimpleRouter()
router.register("variants", api.Variants, basename="variant")

routes = [
    path("cards/", api.Cards.as_view()),
    *router.urls,
]
