"""The type of a time in a reply. Saying that it has a zone makes it a `date-time` in the OpenAPI document."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

Instant = Annotated[datetime, Meta(tz=True)]
