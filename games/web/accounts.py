"""Logging in, signing up, and a user's own page."""

from django.contrib import auth, messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.messages.views import SuccessMessageMixin
from django.db.models import Case, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST
from knox.models import AuthToken

from games.accounts import users
from games.accounts.users import caller
from games.models import Player
from games.web.forms import LoginForm, SignupForm, onward

_MOST_PLAYERS = 100


class Login(views.LoginView):
    form_class = LoginForm
    template_name = "games/login.html"

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(open_signup=users.is_open_to_newcomers(), **kwargs)


class PasswordChange(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "games/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


@login_not_required
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not users.is_open_to_newcomers():
        raise Http404
    form = SignupForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            auth.login(request, users.sign_up(request, **form.cleaned_data))
            return redirect(onward(request) or "play")
    return render(request, "games/signup.html", {"form": form})


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    """A POST makes a token. Its secret is shown in the reply, since a redirect would have to store it."""
    user = caller(request)
    context = {
        "secret": users.create_token(user)[1] if request.method == "POST" else None,
        "tokens": AuthToken.objects.filter(user=user).order_by("-created"),
        # Bots first, since an import can make hundreds of people.
        "players": user.players.order_by(Case(When(kind=Player.Kind.PERSON, then=1), default=0), "pk")[:_MOST_PLAYERS],
    }
    return render(request, "games/account.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    get_object_or_404(AuthToken, user=request.user, token_key=key).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")
