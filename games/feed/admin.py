from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy

from games.common.errors import RefusalError
from games.common.language import _, ngettext
from games.feed import addresses, outcomes, webhooks
from games.feed.forms import types_field
from games.feed.models import Delivery, Webhook
from games.site.admin import ForStaff, WithActions
from games.site.roles import caller
from games.site.stale_forms import KeepingOthersChanges
from games.site.tags import when


class WebhookForm(KeepingOthersChanges, forms.ModelForm[Webhook]):
    types = types_field(forms.CheckboxSelectMultiple())

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            if url != self.instance.url:
                addresses.check_url(url, of_a_club=self.instance.is_of_a_club)
            if not self.instance.pk:
                webhooks.check_has_room(None)
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return url


@admin.register(Webhook)
class WebhookAdmin(WithActions):
    allowed = ("add", "change", "delete")
    form = WebhookForm
    fields = ("url", "types", "paused")
    list_display = ("id", *fields, "paused_because", "space", "log")
    list_display_links = ("id", "url")
    list_select_related = ("space",)
    actions = ("send_test", "rotate")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every delivery, and ask for leave to delete each."""
        return [_("{webhook}, with its log", webhook=str(each)) for each in objs], {}, set(), []

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        if change:
            webhooks.change(obj, by=caller(request), **form.cleaned_data)
            form.tell_of_others(request)
            return
        made = webhooks.create(by=caller(request), **form.cleaned_data)
        obj.pk = made.pk
        self._show_secret(request, made)

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        webhooks.remove(obj, by=caller(request))

    @admin.action(description=gettext_lazy("Send a test"))
    def send_test(self, request: HttpRequest, chosen: QuerySet[Webhook]) -> None:
        self.for_each(request, chosen, webhooks.send_test, _("A test is on its way."))

    @admin.action(description=gettext_lazy("Make a new secret"))
    def rotate(self, request: HttpRequest, chosen: QuerySet[Webhook]) -> HttpResponse | None:
        warning = _("The old secret stops working after 24 hours. The receiver must have the new one by then.")
        if not (question := self.asking_first(request, chosen, warning)):
            for each in chosen:
                self._show_secret(request, webhooks.rotate(each, by=caller(request)))
        return question

    def _show_secret(self, request: HttpRequest, webhook: Webhook) -> None:
        shown = _("Its secret is shown only now: {secret}", secret=webhook.secret)
        self.message_user(request, f"{webhook}: {shown}", messages.WARNING)

    @admin.display(description=gettext_lazy("Log"))
    def log(self, webhook: Webhook) -> str:
        address = reverse("admin:games_delivery_changelist", query={"webhook__id__exact": webhook.pk})
        return format_html('<a href="{}">{}</a>', address, _("Its deliveries"))


@admin.register(Delivery)
class DeliveryAdmin(ForStaff):
    list_display = ("message_id", "webhook", "type", "status", "created_at", "last_try", "next_try_at")
    fields = (*list_display, "body", "all_tries")
    list_filter = ("status",)
    actions = ("send_again",)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A webhook links to its own. With those of every club there are too many for a menu."""
        return lookup == "webhook__id__exact" or super().lookup_allowed(lookup, value, request)

    @admin.display(description=gettext_lazy("Last try"))
    def last_try(self, delivery: Delivery) -> str:
        return "".join(map(str, outcomes.tries_of(delivery)[-1:]))

    @admin.display(description=gettext_lazy("Tries"))
    def all_tries(self, delivery: Delivery) -> str:
        rows = ((when(each.at), each, each.seconds) for each in outcomes.tries_of(delivery))
        return format_html_join("", "<p>{}: {} ({} s)</p>", rows)

    @admin.action(description=gettext_lazy("Send again"))
    def send_again(self, request: HttpRequest, chosen: QuerySet[Delivery]) -> None:
        sent = [webhooks.send_again(each) for each in chosen]
        self.message_user(
            request, ngettext("{count:,} will be sent again.", "{count:,} will be sent again.", len(sent))
        )
