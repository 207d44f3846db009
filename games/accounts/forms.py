"""The forms for logging in, signing up and passwords."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, PasswordResetForm, SetPasswordForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.accounts import tokens, users
from games.accounts.logins import login_limits
from games.accounts.models import LONGEST_TOKEN_NAME, TokenTerms
from games.common.errors import BusyError
from games.common.language import _, ngettext
from games.site import roles
from games.site.forms import Form, NameField
from games.site.stale_forms import KeepingOthersChanges

_GOOD_PASSWORD = gettext_lazy("At least 8 characters, and not a common one.")


class LoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": gettext_lazy("The name or the password is wrong.")
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def clean(self) -> dict[str, Any]:
        # The backend refuses these too, but cannot say why.
        if self.request:
            try:
                for limit in login_limits(self.request, self.cleaned_data.get("username", "")):
                    limit.check()
            except BusyError as error:
                reason = _("Too many tries. {reason}", reason=str(error))
                raise forms.ValidationError(reason, code="throttled") from None
        return super().clean()


class SignupForm(Form):
    username = forms.CharField(
        label=gettext_lazy("Username"),
        max_length=150,
        help_text=gettext_lazy("Letters, digits and any of @ + - _"),
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        label=gettext_lazy("Password"),
        max_length=1000,
        strip=False,
        help_text=_GOOD_PASSWORD,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix, self.fields["new_password1"].help_text = "", _GOOD_PASSWORD
        if count := tokens.tokens_of(self.user).count():
            self.fields["keep_tokens"] = forms.BooleanField(
                label=ngettext("Keep my {count:,} token", "Keep my {count:,} tokens", count),
                help_text=_(
                    "Otherwise your programs need new ones. Keep them only if nobody else has had your password."
                ),
                required=False,
            )

    @transaction.atomic
    def save(self, commit: bool = True) -> User:
        if self.cleaned_data.get("keep_tokens"):
            tokens.keep_tokens(self.user)
        user: User = super().save(commit)
        return user


class ChangedPasswordForm(NewPasswordForm, PasswordChangeForm):
    pass


class ResetLinkForm(Form):
    username = NameField(label=gettext_lazy("Who has forgotten their password?"), max_length=150)

    def clean_username(self) -> User:
        name = self.cleaned_data["username"]
        if (user := users.user_called(name)) and user.is_active:
            return user
        raise forms.ValidationError(_("There is no account called {name!r} that can log in.", name=name))


class ResetByMailForm(PasswordResetForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix, self.fields["email"].label = "", _("Your mail address")


class MailAddressForm(KeepingOthersChanges, Form):
    """Whoever has the address can reset the password, so changing it takes the password."""

    email = forms.EmailField(label=gettext_lazy("Your mail address"), max_length=254, required=False)
    password = forms.CharField(
        label=gettext_lazy("Password"),
        max_length=1000,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, initial={"email": roles.caller(request).email}, **kwargs)
        self._request = request

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not authenticate(self._request, username=roles.caller(self._request).username, password=password):
            raise forms.ValidationError(_("The password is wrong."))
        return password


class TokenForm(Form):
    name = NameField(label=gettext_lazy("What it is for"), max_length=LONGEST_TOKEN_NAME, required=False)
    scope = forms.ChoiceField(label=gettext_lazy("It may"), choices=TokenTerms.Scope, initial=TokenTerms.Scope.READ)
    days = forms.TypedChoiceField(
        label=gettext_lazy("It lasts"),
        choices={
            7: gettext_lazy("A week"),
            90: gettext_lazy("90 days"),
            365: gettext_lazy("A year"),
            0: gettext_lazy("Until it is revoked"),
        },
        coerce=int,
        initial=90,
    )

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        expires_at = timezone.now() + timedelta(data["days"]) if data["days"] else None
        return {"name": data["name"], "scope": data["scope"], "expires_at": expires_at}
