"""Logging in, signing up, and a user's own page."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.db.models import Case, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods
from knox.models import AuthToken

from games.accounts import tokens, users
from games.accounts.forms import (
    ChangedPasswordForm,
    LoginForm,
    MailAddressForm,
    NewPasswordForm,
    ResetByMailForm,
    ResetLinkForm,
    SignupForm,
    TokenForm,
)
from games.accounts.models import TokenTerms
from games.classes import links
from games.common import limits
from games.common.errors import ForbiddenError
from games.common.language import _
from games.players.models import Player
from games.site import roles
from games.site.db.alphabet import Alphabetical
from games.site.forms import button, form_page, onward, posted, unless_gone
from games.site.roles import caller
from games.site.serving.rate_limits import RateLimit, address_of

_MOST_PLAYERS = 100
_JUST_MADE = "new_token"
_SECONDS_TO_FETCH_IT = 120


class Login(views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(
            open_signup=users.is_open_to_newcomers(),
            sends_mail=settings.KILLE_SENDS_MAIL,
            contact=settings.KILLE_CONTACT,
            **kwargs,
        )


class PasswordChange(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    form_class = ChangedPasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = gettext_lazy("Your password is changed.")


class ResetByMail(SuccessMessageMixin, views.PasswordResetView):  # type: ignore[type-arg]
    form_class = ResetByMailForm
    template_name = "accounts/reset_by_mail.html"
    subject_template_name = "accounts/mail/reset_subject.txt"
    email_template_name = "accounts/mail/reset.txt"
    success_url = reverse_lazy("login")
    success_message = gettext_lazy("If an account has that address, a link to set a new password is on its way.")

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        if not settings.KILLE_SENDS_MAIL:
            raise Http404
        super().setup(request, *args, **kwargs)

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        for who in (address_of(self.request), form.cleaned_data["email"].casefold()):
            RateLimit("mails", who, limits.RESET_MAILS_A_MINUTE).spend()
        return super().form_valid(form)


class PasswordReset(SuccessMessageMixin, views.PasswordResetConfirmView):  # type: ignore[type-arg]
    """Where a link from a mail or from `reset_link` leads. It works until the password changes or the user logs in."""

    form_class = NewPasswordForm
    template_name = "accounts/password_reset.html"
    post_reset_login = True
    success_url = reverse_lazy("account")
    success_message = gettext_lazy("Your password is changed.")


@never_cache
@form_page
def reset_link(request: HttpRequest) -> HttpResponse:
    if not roles.may_administer(request.user):
        raise PermissionDenied
    form, link = ResetLinkForm(posted(request), initial={"username": request.GET.get("username")}), None
    if form.is_valid():
        with form.showing_refusals():
            link = request.build_absolute_uri(_reset_address(form.cleaned_data["username"], by=caller(request)))
    return render(request, "accounts/reset_link.html", {"form": form, "link": link})


def _reset_address(user: User, *, by: User) -> str:
    if (user.is_staff or user.is_superuser) and not by.is_superuser:
        raise ForbiddenError(_("Only a superuser may make a link for one of the staff."), code="permission_denied")
    who = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password-reset", args=[who, default_token_generator.make_token(user)])


@login_not_required
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not users.is_open_to_newcomers():
        raise Http404
    form = SignupForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            auth.login(request, users.sign_up(request, **form.cleaned_data))
            return redirect(onward(request) or "play")
    return render(request, "accounts/signup.html", {"form": form})


@never_cache
@form_page
def account(request: HttpRequest) -> HttpResponse:
    """A POST makes a token. Its secret goes to the next page in a cookie, since the database must not hold it."""
    user, form = caller(request), TokenForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            made = redirect("account")
            made.set_signed_cookie(
                _JUST_MADE, tokens.create_token(user, **form.options())[1], salt=str(user.pk),
                max_age=_SECONDS_TO_FETCH_IT, path=request.path, secure=request.is_secure(), httponly=True,
                samesite="Strict",
            )  # fmt: skip
            return made
    bots_first = Case(When(kind=Player.Kind.PERSON, then=1), default=0)
    context = {
        "form": form,
        "secret": request.get_signed_cookie(_JUST_MADE, default=None, salt=str(user.pk)),
        "tokens": [(token, TokenTerms.of(token)) for token in tokens.tokens_of(user)],
        # An import can make hundreds of people.
        "players": user.space.players.order_by(bots_first, Alphabetical("name"), "pk")[:_MOST_PLAYERS],
        "sends_mail": settings.KILLE_SENDS_MAIL,
        "account": links.account_of(user),
    }
    response = render(request, "accounts/account.html", context)
    if _JUST_MADE in request.COOKIES:
        response.delete_cookie(_JUST_MADE, path=request.path)
    return response


@login_required
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def mail_address(request: HttpRequest) -> HttpResponse:
    form = MailAddressForm(posted(request), request=request)
    if form.is_valid():
        User.objects.filter(pk=caller(request).pk).update(email=form.cleaned_data["email"])
        messages.success(request, _("The address is saved."))
        form.tell_of_others(request)
        return redirect("account")
    return render(request, "accounts/mail_address.html", {"form": form})


@button
@unless_gone("account")
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    get_object_or_404(AuthToken, user=request.user, token_key=key).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("account")
