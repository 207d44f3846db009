from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from games.players import api
from games.players.views import bots, players

pages = [
    path("players/", players.player_list, name="players"),
    re_path(r"^players/(?P<slug>[\w.@+-]+)/$", players.player, name="player"),
    re_path(r"^players/(?P<slug>[\w.@+-]+)/rename/$", players.rename, name="player-rename"),
    re_path(r"^players/(?P<slug>[\w.@+-]+)/merge/$", players.merge, name="player-merge"),
    re_path(r"^players/(?P<slug>[\w.@+-]+)/remove/$", players.remove, name="player-remove"),
    path("account/bots/new/", bots.new_script, name="new-script"),
    path("account/bots/upload/", bots.upload, name="upload-bot"),
    re_path(r"^account/bots/(?P<slug>[\w.@+-]+)/upload/$", bots.upload, name="upload-version"),
    path("bots/view/", bots.the_view, name="bot-view"),
    re_path(r"^account/bots/(?P<slug>[\w.@+-]+)/$", bots.bot, name="bot"),
]

router = SimpleRouter()
router.register("players", api.Players, basename="player")

routes = router.urls
