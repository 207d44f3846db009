from django.urls import path

from tournaments.web import experiments, views

urlpatterns = [
    path("", views.home, name="home"),
    path("tournaments/", views.tournaments, name="tournaments"),
    path("tournaments/<int:tournament_id>/", views.tournament, name="tournament"),
    path("tournaments/<int:tournament_id>/games/", views.find_game, name="tournament-games"),
    path("tournaments/<int:tournament_id>/games/<int:number>/", views.game, name="tournament-game"),
    path("experiments/", experiments.experiments, name="experiments"),
    path("experiments/<int:experiment_id>/", experiments.experiment, name="experiment"),
    path("experiments/<int:experiment_id>/cancel/", experiments.cancel, name="experiment-cancel"),
    path("experiments/<int:experiment_id>/examples/<int:number>/<slug:rival>/", experiments.example, name="example"),
]
