from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        post_migrate.connect(import_module("games.catalog.built_ins").after_migrate, sender=self)
