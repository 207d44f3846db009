"""Founding and joining a club, and its organisers' pages for members and the roster."""

from collections.abc import Callable
from functools import wraps
from zoneinfo import ZoneInfo

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts import permissions, users
from games.accounts.forms import SignupForm
from games.activity.forms import offer_undo
from games.classes import links
from games.clubs import clubs, members, moving
from games.clubs.clubs import clubs_as_seen_by, invite_url
from games.clubs.forms import ClubForm, ClubSettingsForm, MemberForm, MoveInForm, PersonForm
from games.clubs.members import member_or_404
from games.common.language import _, ngettext
from games.players import players
from games.players.models import Player
from games.privacy import leaving
from games.privacy.views import choose_visibility
from games.site import roles
from games.site.db.alphabet import Alphabetical
from games.site.db.paging import page_of, page_of_ranking
from games.site.filters import window_of
from games.site.forms import Form, Question, button, confirming, flashing_refusals, form_page, posted, unless_gone
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy, in_a_helper
from games.site.serving.rate_limits import spend_heavy_request
from games.site.zones import zone_of_browser
from games.spaces import spaces
from games.spaces.spaces import club_or_404
from games.tables.models import Table
from games.zones import zones

# Any more are among all the clubs, which are paged.
_OWN_CLUBS_LISTED = 100


def _button(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a button of the members' pages. Somebody whose login had ended comes back to it with a GET."""

    @wraps(view)
    def pressed(request: HttpRequest, slug: str, **others: str) -> HttpResponse:
        return view(request, slug=slug, **others) if request.method == "POST" else redirect("club-members", slug)

    return pressed


@require_http_methods(["GET", "HEAD", "POST"])
def club_list(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and not roles.may_write(request.user):
        return redirect_to_login(request.path)
    form = ClubForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            name = form.cleaned_data["name"]
            sent_before = spaces.organised_by(request.user).filter(name=name).first()
            club = sent_before or clubs.found(name, by=caller(request), zone=zone_of_browser(request))
            return redirect("club", club.slug)
    every = clubs_as_seen_by(reader_of(request))
    own = every.filter(memberships__user=request.user.pk or 0).order_by(Alphabetical("name"), "pk")
    context = {
        "form": form,
        "own": own[:_OWN_CLUBS_LISTED],
        "page": page_of(every, **window_of(request)),
    }
    return render(request, "clubs/list.html", context)


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, slug: str) -> HttpResponse:
    """The page of an invitation. It is open on a private site too, since a newcomer has no login yet."""
    invite = request.GET.get("invite", "")
    club = members.inviting(invite, slug=slug)
    if permissions.membership_of(request.user, club):
        return redirect("club", club.slug)
    may_sign_up = not request.user.is_authenticated and users.is_open_to_newcomers(invited=True)
    form = (SignupForm if may_sign_up else Form)(posted(request))
    if form.is_valid():
        if not (may_sign_up or request.user.is_authenticated):
            return redirect_to_login(request.get_full_path())
        with form.showing_refusals():
            if may_sign_up:
                auth.login(request, members.sign_up(request, invite=invite, **form.cleaned_data))
            members.join(invite, by=caller(request))
            messages.success(request, _("You have joined {name}.", name=club.name))
            return redirect("club", club.slug)
    return render(request, "clubs/join.html", {"club": club, "form": form, "may_sign_up": may_sign_up})


@never_cache
@login_required
@require_safe
def member_list(request: HttpRequest, slug: str) -> HttpResponse:
    club = club_or_404(slug, reader_of(request))
    permissions.check_may_see_members(request.user, club)
    is_organiser = permissions.may_organise(request.user, club)
    # In the order of real names, the list would tell a member who is who.
    order = map(Alphabetical, ("full_name", "user__username") if is_organiser else ("user__username",))
    context = {
        "club": club,
        "members": club.memberships.select_related("user", "player", "account").order_by("-role", *order, "pk"),
        "own": permissions.membership_of(request.user, club),
        "is_organiser": is_organiser,
        "invitation": invite_url(request, club) if is_organiser else None,
        "obstacle": permissions.obstacle_to_making_accounts(request.user),
        "has_slips": is_organiser and links.in_the_care_of(club).exists(),
        "newcomers_may_sign_up": users.is_open_to_newcomers(invited=True),
    }
    return render(request, "clubs/members.html", context)


@form_page
def club_settings(request: HttpRequest, slug: str) -> HttpResponse:
    club = club_or_404(slug, reader_of(request))
    permissions.check_may_organise(request.user, club)
    form = ClubSettingsForm(posted(request), initial={"name": club.name, "timezone": club.zone.key})
    if form.is_valid():
        with form.showing_refusals():
            clubs.rename(club, form.cleaned_data["name"], by=caller(request))
            zones.change(club, ZoneInfo(form.cleaned_data["timezone"]), by=caller(request))
            messages.success(request, _("The settings are saved."))
            form.tell_of_others(request)
            return redirect("club-settings", slug)
    return render(request, "clubs/settings.html", {"club": club, "form": form, "is_organiser": True})


@button
def publish(request: HttpRequest, slug: str) -> HttpResponse:
    choose_visibility(request, club_or_404(slug, reader_of(request)))
    return redirect("club-settings", slug)


@form_page
def member(request: HttpRequest, slug: str, username: str) -> HttpResponse:
    found = member_or_404(request, slug, username)
    permissions.check_may_organise(request.user, found.club)
    initial = {"role": found.role, "player": found.player, "full_name": found.full_name, "reference": found.reference}
    form = MemberForm(posted(request), club=found.club, initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            members.change(found, by=caller(request), **form.cleaned_data)
            messages.success(request, _("{name} is saved.", name=username))
            form.tell_of_others(request)
            return redirect("club-members", slug)
    context = {
        "club": found.club,
        "member": found,
        "form": form,
        "is_organiser": True,
        "may_reset": links.in_the_care_of(found.club).filter(member=found).exists(),
    }
    return render(request, "clubs/member.html", context)


@login_required
@_button
@unless_gone("club-members", "slug")
def remove_member(request: HttpRequest, slug: str, username: str) -> HttpResponse:
    if username == caller(request).username and not caller(request).memberships.filter(club__slug=slug).exists():
        messages.info(request, _("You have left that club already."))
        return redirect("clubs")
    found = member_or_404(request, slug, username)
    permissions.check_may_act_for_member(request.user, found.club, found.user_id)
    with flashing_refusals(request):
        members.remove(found, by=caller(request))
        if found.user == request.user:
            messages.success(request, _("You have left {name}.", name=found.club.name))
            return redirect("clubs")
        done = _("{name} is removed. The club has a new link, since they had the old one.", name=username)
        offer_undo(request, found.club, done)
    return redirect("club-members", slug)


@login_required
@_button
def renew_invite(request: HttpRequest, slug: str) -> HttpResponse:
    clubs.renew_invite(club_or_404(slug, reader_of(request)), by=caller(request))
    messages.success(request, _("There is a new link. The old one does not work any more."))
    return redirect("club-members", slug)


@heavy(in_a_helper)
@form_page
@unless_gone("clubs")
def close(request: HttpRequest, slug: str) -> HttpResponse:
    club = club_or_404(slug, reader_of(request))
    permissions.check_may_organise(request.user, club)
    losses, accounts = leaving.losses(club), links.in_the_care_of(club).count()
    offer = ngettext(
        "Also delete the {count:,} account that the club made, with its bots and games",
        "Also delete the {count:,} accounts that the club made, with their bots and games",
        accounts,
    )
    stays = _(
        "Its members keep their accounts, their own games and their bots. Guests keep the games that they played."
    )
    beyond_its_care = _(
        "An account that it made for somebody who has left, or is in another club too, is not deleted with it. "
        "Its owner or the site’s staff can do that."
    )
    question = Question(
        _("Close {name}?", name=club.name),
        goes=[_("the club, with its list of members"), *losses],
        button=_("Close the club"),
        back=reverse("club-settings", args=[slug]),
        stays=f"{stays} {beyond_its_care}" if accounts else stays,
        word=slug if losses or accounts else "",
        ticks={"delete_accounts": offer} if accounts else {},
        download=reverse("api:club-export", args=[slug]),
    )
    return confirming(
        request,
        question,
        lambda confirm, **ticked: leaving.close_club(club, by=caller(request), confirm=confirm, **ticked),
        done=_("The club is closed."),
        then=reverse("clubs"),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    """A POST adds a person."""
    club, form = club_or_404(slug, reader_of(request)), PersonForm(posted(request))
    if form.is_bound and not roles.may_write(request.user):
        return redirect_to_login(request.path)
    if form.is_bound:
        permissions.check_may_organise(request.user, club)
    if form.is_valid():
        with form.showing_refusals():
            person = players.create_player(space=club, name=form.cleaned_data["name"])
            messages.success(request, _("{name} is on the roster.", name=person.name))
            return redirect("club-roster", slug)
    is_organiser = permissions.may_organise(request.user, club)
    people = Player.objects.of(club).select_related("membership__user").order_by(Alphabetical("name"), "pk")
    page = page_of_ranking(lambda: list(people.values_list("pk", flat=True)), **window_of(request))
    context = {
        "club": club,
        "form": form,
        "page": page,
        "people": people.filter(pk__in=page.rows),
        "is_organiser": is_organiser,
        "has_own": is_organiser and players.people_of(caller(request).space).exists(),
    }
    return render(request, "clubs/roster.html", context)


@form_page
def move_in(request: HttpRequest, slug: str) -> HttpResponse:
    """The first POST shows what would happen, and the second does it."""
    club, user = club_or_404(slug, reader_of(request)), caller(request)
    permissions.check_may_organise(user, club)
    form, report = MoveInForm(posted(request), user=user), None
    if form.is_valid():
        with form.showing_refusals():
            spend_heavy_request(request)
            chosen = {"imported": form.cleaned_data["imported"], "players": list(form.cleaned_data["players"])}
            report = moving.move_in(club, by=user, dry_run="confirm" not in request.POST, **chosen)
            if not report.dry_run:
                moved = ngettext(
                    "{count:,} game moved to the club.", "{count:,} games moved to the club.", report.tables
                )
                messages.success(request, moved)
                return redirect("club-roster", slug)
    context = {
        "club": club,
        "form": form,
        "report": report,
        "is_organiser": True,
        "has_own": players.people_of(user.space).exists()
        or Table.objects.of(user.space).filter(origin=Table.Origin.IMPORT).exists(),
    }
    return render(request, "clubs/move_in.html", context)
