"""The organisers' pages for a class list and its slips, and the page that a slip leads to."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.accounts import permissions
from games.accounts.users import as_registered
from games.accounts.views import PasswordReset
from games.classes import enrolling, links, slips
from games.classes.forms import ClassListForm, WelcomeForm
from games.classes.lists import Person
from games.clubs.members import member_or_404
from games.common import limits, workbooks
from games.common.language import _, ngettext
from games.records.mistakes import RecordError
from games.records.reading import Reading
from games.site.forms import button, form_page, posted
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy, in_a_helper, refuse_large_upload
from games.site.serving.rate_limits import spend_heavy_request
from games.site.writers import csv_bytes
from games.spaces.spaces import club_or_404

_DOWNLOADS = {"csv": (slips.as_csv, "text/csv; charset=utf-8"), "xlsx": (slips.as_workbook, workbooks.MEDIA_TYPE)}


@heavy(in_a_helper)
@never_cache
@form_page
def class_list(request: HttpRequest, slug: str) -> HttpResponse:
    """The first POST shows how the list is read, and the second makes the accounts."""
    club, by = club_or_404(slug, reader_of(request)), caller(request)
    permissions.check_may_organise(by, club)
    refuse_large_upload(request)
    form, reading = ClassListForm(posted(request), request.FILES or None), Reading()
    context: dict[str, object] = {"club": club, "form": form, "is_organiser": True, "most": limits.PEOPLE_IN_A_LIST}
    if form.is_bound:
        permissions.check_may_make_accounts(by, club)
    if form.is_valid() and "back" not in request.POST:
        spend_heavy_request(request)
        try:
            with form.showing_refusals():
                people = form.people(reading)
                if "confirm" in request.POST:
                    made = sum(new for _member, new in enrolling.enrol(club, people, reading, by=by))
                    messages.success(
                        request, ngettext("{count:,} account is made.", "{count:,} accounts are made.", made)
                    )
                    return redirect("club-slips", slug)
                found = enrolling.plan(club, people, reading, by=by)
                context |= {
                    "planned": list(zip(people, found, strict=True)),
                    "new": found.count(None),
                    "checked": _as_text(people),
                    "warnings": list(reading.warnings),
                }
        except RecordError as error:
            context["mistakes"] = error.mistakes
    return render(request, "classes/list.html", context | {"obstacle": permissions.obstacle_to_making_accounts(by)})


def _as_text(people: Sequence[Person]) -> str:
    """The page carries the list to its second step, so that the server keeps no copy of it."""
    return csv_bytes([("name", "reference"), *((each.name, each.reference) for each in people)]).decode()


@heavy()
@never_cache
@form_page
def waiting_slips(request: HttpRequest, slug: str) -> HttpResponse:
    """Of every link that still works, or of one `member`. A POST replaces those that ran out unused."""
    club = club_or_404(slug, reader_of(request))
    permissions.check_may_organise(request.user, club)
    if request.method == "POST":
        links.renew_lapsed(club, by=caller(request))
        return redirect("club-slips", slug)
    only = as_registered(request.GET["member"]) if "member" in request.GET else None
    accounts = [each for each in links.in_the_care_of(club) if only in (None, each.member.user.username)]
    waiting = [slips.slip_of(request, each.member, each) for each in accounts if links.is_waiting(each)]
    if (kind := request.GET.get("format", "")) in _DOWNLOADS:
        write, media_type = _DOWNLOADS[kind]
        return HttpResponse(
            write(waiting), media_type, headers={"Content-Disposition": f'attachment; filename="{slug}-slips.{kind}"'}
        )
    context = {"club": club, "slips": waiting, "lapsed": sum(map(links.has_lapsed, accounts))}
    return render(request, "classes/slips.html", context)


@button
def reset_link(request: HttpRequest, slug: str, username: str) -> HttpResponse:
    links.renew(member_or_404(request, slug, username), by=caller(request))
    return redirect(reverse("club-slips", args=[slug], query={"member": username}))


class Welcome(PasswordReset):
    """Django moves the token out of the address before it shows the form, so that no Referer has it."""

    form_class = WelcomeForm
    template_name = "classes/welcome.html"
    token_generator = links.Tokens()
    user: User

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(account=self.validlink and links.account_of(self.user), **kwargs)

    def get_success_url(self) -> str:
        return reverse("club", args=[self.user.memberships.get().club.slug])

    def get_success_message(self, cleaned_data: dict[str, str]) -> str:
        return _("Your password is set. Next time, log in as {name}.", name=self.user.username)
