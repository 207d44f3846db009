"""Telling a webhook's managers what has happened to it."""

import logging
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mass_mail
from django.db import transaction
from django.utils import translation

from games.activity.models import Action
from games.clubs.models import Membership
from games.common.language import Message, _, translatable
from games.feed.models import Webhook

logger = logging.getLogger(__name__)


def note(webhook: Webhook, by: User | None, kind: str, text: Message) -> None:
    """In its club's activity log. None of it can be undone, since the log must hold no address or secret."""
    if webhook.is_of_a_club:
        Action.objects.create(space_id=webhook.space_id, user=by, kind=kind, text=text)


def tell_that_it_is_off(webhook: Webhook, reason: Message) -> None:
    """Call it in the transaction that pauses it."""
    text = translatable("The webhook to {host} was switched off. {reason}", host=webhook.host, reason=reason)
    note(webhook, None, "switch_off_webhook", text)
    logger.warning("%s is switched off. %s", webhook, reason.english)
    if settings.KILLE_SENDS_MAIL:
        transaction.on_commit(partial(_mail_its_managers, webhook, text))


def _mail_its_managers(webhook: Webhook, text: Message) -> None:
    """In every language, since only a user's browser knows theirs."""
    subjects, paragraphs = [], []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            subjects.append(_("A webhook is switched off"))
            paragraphs.append(f"{text} {_where_to_resume(webhook)}")
    subject, body = f"Kille: {' / '.join(subjects)}", "\n\n".join(paragraphs)
    managers = (
        User.objects.filter(memberships__club=webhook.space_id, memberships__role=Membership.Role.ORGANISER)
        if webhook.is_of_a_club
        else User.objects.filter(is_staff=True)
    )
    to = managers.filter(is_active=True).exclude(email="").values_list("email", flat=True)
    try:
        send_mass_mail([(subject, body, None, [each]) for each in to])
    except OSError as error:
        logger.warning("The mail about %s could not be sent (%s).", webhook, type(error).__name__)


def _where_to_resume(webhook: Webhook) -> str:
    if webhook.is_of_a_club:
        return _("You can resume it under Webhooks, on the page of the club {club}.", club=webhook.space.name)
    return _("You can resume it under Webhooks, in the admin.")
