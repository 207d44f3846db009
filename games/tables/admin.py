"""History and webhooks in Django's admin. History is for reading: every change goes through the rules and the log."""

from django.contrib import admin
from django.contrib.auth.models import AnonymousUser
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.records.results import told
from games.site.admin import ForStaff
from games.tables.finding import log_of
from games.tables.models import Table
from games.tables.seating import shown_names_at


@admin.register(Table)
class TableAdmin(ForStaff):
    list_display = ("id", "title", "status", "origin", "variant", "size", "deal_count", "pot", "winner", "played_at")
    list_filter = ("status", "origin")
    list_select_related = ("variant", "winner")
    fields = (*list_display, "space", "tournament_id", "record_id", "source", "source_url", "notes", "deadline", "log")

    @admin.display(description=gettext_lazy("Log, as a bystander sees it"))
    def log(self, table: Table) -> str:
        if not table.seq:
            return _("The table has not begun.")
        transcript = log_of(table, AnonymousUser())
        events = told(transcript.game, transcript.steps(), shown_names_at(table.pk))
        return format_html(
            "<ol>{}</ol>", format_html_join("", "<li>{}. {}</li>", ((event["seq"], event["text"]) for event in events))
        )
