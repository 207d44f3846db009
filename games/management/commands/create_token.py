from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import transaction

from games.accounts import users
from games.accounts.tokens import TokenOptions, create_token
from games.management import base
from games.management.flags import parse_flags


class Command(base.Command):
    help = "Print a new API token for each user, alone on its line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("usernames", nargs="+", metavar="USERNAME", help="Whose token it is.")
        parser.add_argument("--create", action="store_true", help="Make the users that do not exist, with no password.")
        parser.add_argument("--staff", action="store_true", help="Make them staff, who may run tournaments.")
        parser.add_argument("--name", help="What the token is for.")
        parser.add_argument("--scope", help="read, or write, which is the default.")
        parser.add_argument("--expires-at", help="An ISO 8601 date or time. By default it lasts until it is revoked.")

    def handle(self, *, usernames: list[str], create: bool, staff: bool, **options: Any) -> None:
        self.prepare_database()
        terms = parse_flags(TokenOptions, {name: options[name] for name in ("name", "scope", "expires_at")})
        with transaction.atomic():
            secrets = [create_token(_user(name, create=create, staff=staff), **terms)[1] for name in usernames]
        self.stdout.write("\n".join(secrets))


def _user(name: str, *, create: bool, staff: bool) -> User:
    user = users.user_called(name)
    if user is None and not create:
        raise CommandError(f"there is no user {name!r}; add --create to make one")
    user = user or users.create_user(name)
    if not user.is_active:
        raise CommandError(f"the user {user.username!r} is not active, so a token would be refused")
    if staff:
        user.is_staff = True
        user.save(update_fields=["is_staff"])
    return user
