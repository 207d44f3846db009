"""The pages where a club's organisers manage its webhooks."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.accounts import permissions
from games.common.language import _, ngettext
from games.feed import outcomes, signing, webhooks
from games.feed.forms import WebhookForm
from games.feed.models import Delivery, Webhook
from games.site.db.paging import page_of
from games.site.filters import window_of
from games.site.forms import Question, button, confirming, flashing_refusals, form_page, posted, unless_gone
from games.site.roles import caller
from games.site.scopes import reader_of
from games.spaces.models import Space
from games.spaces.spaces import club_or_404


@form_page
def webhook_list(request: HttpRequest, slug: str) -> HttpResponse:
    """A POST adds one."""
    club, form = _club(request, slug), WebhookForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            return _with_its_secret(request, webhooks.create(by=caller(request), club=club, **form.cleaned_data))
    context = {"club": club, "is_organiser": True, "form": form, "webhooks": club.webhooks.order_by("pk")}
    return render(request, "feed/webhooks.html", context)


@never_cache
@form_page
def webhook(request: HttpRequest, slug: str, webhook_id: int) -> HttpResponse:
    found = _webhook(request, slug, webhook_id)
    form = WebhookForm(posted(request), initial={"url": found.url, "types": found.types})
    if form.is_valid():
        with form.showing_refusals():
            webhooks.change(found, by=caller(request), **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            form.tell_of_others(request)
            return _back_to(found)
    page = page_of(found.deliveries.all(), **window_of(request))
    context = {
        "club": found.space,
        "is_organiser": True,
        "webhook": found,
        "form": form,
        "shows_secret": request.session.pop(_secret_is_due(found), False),
        "old_secret_until": signing.old_secret_until(found),
        "page": page,
        "deliveries": [(each, outcomes.tries_of(each)) for each in page.rows],
        "has_failed": found.deliveries.filter(status=Delivery.Status.FAILED).exists(),
    }
    return render(request, "feed/webhook.html", context)


@button
def set_paused(request: HttpRequest, slug: str, webhook_id: int, *, paused: bool) -> HttpResponse:
    return _back_to(webhooks.change(_webhook(request, slug, webhook_id), by=caller(request), paused=paused))


@button
def rotate(request: HttpRequest, slug: str, webhook_id: int) -> HttpResponse:
    return _with_its_secret(request, webhooks.rotate(_webhook(request, slug, webhook_id), by=caller(request)))


@button
def send_test(request: HttpRequest, slug: str, webhook_id: int) -> HttpResponse:
    found = _webhook(request, slug, webhook_id)
    with flashing_refusals(request):
        webhooks.send_test(found)
        messages.success(request, _("A test is on its way."))
    return _back_to(found)


@button
def send_again(request: HttpRequest, slug: str, webhook_id: int, delivery_id: int | None = None) -> HttpResponse:
    """One delivery, or else all that have failed."""
    found, count = _webhook(request, slug, webhook_id), 1
    if delivery_id is None:
        count = webhooks.send_failed_again(found)
    else:
        webhooks.send_again(get_object_or_404(found.deliveries, pk=delivery_id))
    messages.success(request, ngettext("{count:,} will be sent again.", "{count:,} will be sent again.", count))
    return _back_to(found)


@form_page
@unless_gone("club-webhooks", "slug")
def remove(request: HttpRequest, slug: str, webhook_id: int) -> HttpResponse:
    found = _webhook(request, slug, webhook_id)
    question = Question(
        _("Remove the webhook to {host}?", host=found.host),
        goes=[_("the webhook, with its log and the messages that are waiting")],
        button=_("Remove the webhook"),
        back=reverse("club-webhook", args=[slug, webhook_id]),
    )
    return confirming(
        request,
        question,
        lambda _typed: webhooks.remove(found, by=caller(request)),
        done=_("The webhook is removed."),
        then=reverse("club-webhooks", args=[slug]),
    )


def _club(request: HttpRequest, slug: str) -> Space:
    club = club_or_404(slug, reader_of(request))
    permissions.check_may_organise(request.user, club)
    return club


def _webhook(request: HttpRequest, slug: str, webhook_id: int) -> Webhook:
    return get_object_or_404(_club(request, slug).webhooks, pk=webhook_id)


def _back_to(webhook: Webhook) -> HttpResponse:
    return redirect("club-webhook", webhook.space.slug, webhook.pk)


def _with_its_secret(request: HttpRequest, webhook: Webhook) -> HttpResponse:
    request.session[_secret_is_due(webhook)] = True
    return _back_to(webhook)


def _secret_is_due(webhook: Webhook) -> str:
    """The session's key that has the webhook's page show its secret, once."""
    return f"show_secret_of_webhook_{webhook.pk}"
