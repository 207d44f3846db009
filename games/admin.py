"""History in Django's admin. It is for reading: every change goes through the rules and the log."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import AnonymousUser
from django.db.models import Model
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from games.accounts import permissions
from games.models import Club, Player, Table, Variant
from games.queries.seating import names_at
from games.queries.transcripts import log_of
from games.records.results import told


class ForStaff(admin.ModelAdmin[Any]):
    """Open to all staff, as the same things are in the API. Nothing can be added, changed or deleted."""

    show_full_result_count = False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return permissions.may_administer(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return permissions.may_administer(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """By default any column can be filtered on in the address, and a seed guessed letter by letter."""
        return lookup.split("__", maxsplit=1)[0] in self.list_filter


@admin.register(Variant)
class VariantAdmin(ForStaff):
    list_display = ("slug", "name", "game", "owner")
    fields = (*list_display, "options", "created_at")
    search_fields = ("slug", "name")


@admin.register(Player)
class PlayerAdmin(ForStaff):
    list_display = ("slug", "name", "kind", "owner", "version")
    list_filter = ("kind",)
    search_fields = ("slug", "name")


@admin.register(Club)
class ClubAdmin(ForStaff):
    list_display = fields = ("slug", "name", "account", "created_at")
    search_fields = ("slug", "name")


@admin.register(Table)
class TableAdmin(ForStaff):
    list_display = ("id", "title", "status", "origin", "variant", "size", "deal_count", "pot", "winner", "played_at")
    list_filter = ("status", "origin")
    list_select_related = ("variant", "winner")
    fields = (*list_display, "owner", "tournament_id", "record_id", "source", "notes", "deadline", "log")

    @admin.display(description="Log, as a bystander sees it")
    def log(self, table: Table) -> str:
        if not table.seq:
            return "The table has not begun."
        transcript = log_of(table, AnonymousUser())
        events = told(transcript.game, transcript.steps(), names_at(table.pk))
        return format_html(
            "<ol>{}</ol>", format_html_join("", "<li>{}. {}</li>", ((event["seq"], event["text"]) for event in events))
        )
