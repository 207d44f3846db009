from importlib import import_module

from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "kille_project"

    def ready(self) -> None:
        # Tasks bind to the app that exists when they are first sent.
        import_module("kille_project.celery")
