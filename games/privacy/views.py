"""The buttons that publish a space, and the page that deletes an account."""

from django import forms
from django.contrib import auth, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.accounts import permissions, users
from games.common.language import _
from games.common.text import quoted
from games.privacy import leaving, publishing
from games.site import roles
from games.site.forms import Form, Question, button, confirming, form_page
from games.site.roles import caller
from games.site.serving.heavy import heavy, in_a_helper
from games.spaces.models import Space


class VisibilityForm(Form):
    visibility = forms.ChoiceField(choices=Space.Visibility)


@button
def publish(request: HttpRequest) -> HttpResponse:
    choose_visibility(request, caller(request).space)
    return redirect("account")


def choose_visibility(request: HttpRequest, space: Space) -> None:
    permissions.check_may_publish(request.user, space)
    if (form := VisibilityForm(request.POST)).is_valid():
        publishing.publish(space, form.cleaned_data["visibility"], by=caller(request))
        messages.success(request, _("It is public now.") if space.is_public else _("It is private now."))
    form.flash_errors(request)


@heavy(in_a_helper)
@never_cache
@form_page
def delete(request: HttpRequest) -> HttpResponse:
    """The user's own account, or for staff the one that `username` names."""
    by, name = caller(request), request.GET.get("username")
    user = users.user_called(name) if name else by
    if user != by and not roles.may_administer(by):
        raise PermissionDenied
    if user is None:
        messages.error(request, _("There is no user {name}{hint}.", name=quoted(name), hint=""))
        return redirect("account")
    permissions.check_may_delete_account(by, user)
    question = Question(
        _("Delete the account {name}?", name=user.username),
        goes=[_("the account {name}", name=user.username), *leaving.losses_of_account(user)],
        button=_("Delete the account"),
        back=reverse("account"),
        stays=_("Other people keep their games and standings, in which this account’s seats have no name."),
        word=user.username,
        download=reverse("api:me-export") if user == by else "",
        obstacle=leaving.obstacle_for(user) if user == by else "",
    )

    def delete_it(confirm: str | None) -> None:
        leaving.delete_account(user, by=by, confirm=confirm)
        if user == by:
            auth.logout(request)

    return confirming(request, question, delete_it, done=_("The account is deleted."), then=reverse("home"))
