from django.urls import path, re_path

from kille_project.manual import views

pages = [
    path("manual/", views.page, name="manual"),
    re_path(r"^manual/(?P<name>(?:[a-z-]{1,40}/){1,3})$", views.page, name="manual_page"),
    re_path(
        r"^manual/(?P<name>searchindex\.js|_(?:static|images|downloads/\w{1,64})/[\w.-]{1,80})$",
        views.file,
        name="manual_file",
    ),
]
