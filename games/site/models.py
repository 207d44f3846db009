"""Fields that any feature may use, and the stored replies to repeated requests."""

from typing import Any

import msgspec
from django.db import models

from games.common.language import Reason


class ReasonField(models.TextField[Any, Any]):
    """A `Reason`, kept as JSON text so that a slug in it can be searched for. An empty one is empty text."""

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return value and msgspec.json.decode(value, type=Reason)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> Any:
        return value and msgspec.json.encode(value).decode()


class Submission(models.Model):
    """A request that must not be carried out twice, and its reply once there is one."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="Of who sent it, and their key.")
    fingerprint = models.CharField(max_length=64, help_text="Of what was sent.")
    created_at = models.DateTimeField(db_index=True)
    leased_until = models.DateTimeField(null=True, help_text="Past this with no reply, its process has died.")
    took_effect = models.BooleanField(default=False, help_text="Whether it has changed anything yet.")
    reply = models.BinaryField(null=True, help_text="Encrypted with what only the sender knows. Empty if it failed.")
