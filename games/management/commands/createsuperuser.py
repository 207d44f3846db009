from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from games.accounts.users import as_registered


class Command(createsuperuser.Command):
    """Django's own, which would make `åsa` beside `Åsa`."""

    def _validate_username(self, username: str, *args: Any) -> Any:
        return super()._validate_username(as_registered(username), *args)  # type: ignore[misc]
