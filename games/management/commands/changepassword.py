from typing import Any

from django.contrib.auth.management.commands import changepassword

from games.accounts.users import as_registered


class Command(changepassword.Command):
    """Django's own, which would know a name only in the letter case that it was registered in."""

    def handle(self, *args: Any, username: str | None, **options: Any) -> str | None:
        return super().handle(*args, username=username and as_registered(username), **options)
