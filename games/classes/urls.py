from django.urls import path, re_path

from games.classes import api, views

_RESET_LINK = r"^clubs/(?P<slug>[-a-zA-Z0-9_]+)/members/(?P<username>[\w.@+-]+)/reset-link/$"

pages = [
    path("clubs/<slug:slug>/accounts/", views.class_list, name="club-accounts"),
    path("clubs/<slug:slug>/slips/", views.waiting_slips, name="club-slips"),
    re_path(_RESET_LINK, views.reset_link, name="club-reset-link"),
    path("welcome/<uidb64>/<token>/", views.Welcome.as_view(), name="welcome"),
]

routes = [
    path("clubs/<slug:slug>/accounts/", api.Accounts.as_view()),
    re_path(_RESET_LINK, api.ResetLink.as_view()),
]
