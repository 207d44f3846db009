from typing import Any

from rest_framework import exceptions, negotiation
from rest_framework.renderers import BaseRenderer


class Negotiation(negotiation.DefaultContentNegotiation):
    def filter_renderers(self, renderers: Any, format: str) -> list[BaseRenderer]:
        """An unknown `format` is bad input like any other, where DRF would answer 404."""
        if fitting := [renderer for renderer in renderers if renderer.format == format]:
            return fitting
        formats = " or ".join(renderer.format for renderer in renderers)
        raise exceptions.ValidationError({"format": f"This route gives {formats}."}, "invalid_choice")
