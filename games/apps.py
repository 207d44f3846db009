from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, post_save, pre_migrate
from django.utils import translation

from games.common import language


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = translation.gettext_lazy("Games and players")

    def ready(self) -> None:
        language.use(translation)
        connection_created.connect(import_module("games.site.db.locks").bound)
        connection_created.connect(import_module("games.site.db.write_queue").join)
        connection_created.connect(import_module("games.site.db.alphabet").teach_sqlite)
        post_save.connect(import_module("games.spaces.spaces").follow_user, sender=settings.AUTH_USER_MODEL)
        user_logged_in.connect(import_module("games.zones.zones").follow_login)
        follow_bot = import_module("games.tables.withholding").follow_bot
        import_module("games.players.players").privacy_changed.connect(follow_bot)
        upgrading = import_module("games.upkeep.upgrading")
        pre_migrate.connect(upgrading.before_migrate, sender=self)
        post_migrate.connect(upgrading.after_migrate, sender=self)
