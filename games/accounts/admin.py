from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy
from knox.models import AuthToken

from games.accounts import tokens, users
from games.accounts.models import LONGEST_TOKEN_NAME, TokenTerms
from games.common.errors import RefusalError
from games.common.language import _
from games.site.admin import SortingAlphabetically, time_column
from games.site.db.alphabet import Alphabetical
from games.site.forms import NameField
from games.site.stale_forms import KeepingOthersChanges


class CheckingTheName(forms.ModelForm[User]):
    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        try:
            if username != self.instance.username:
                users.check_name_is_free(username, beside=self.instance)
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return username


class NewUserForm(CheckingTheName, AdminUserCreationForm[User]):
    pass


class UserForm(KeepingOthersChanges, CheckingTheName, UserChangeForm[User]):
    pass


admin.site.unregister(User)


@admin.register(User)
class UserAdmin(SortingAlphabetically, auth_admin.UserAdmin[User]):
    ordering = (Alphabetical("username").asc(),)
    form, add_form = UserForm, NewUserForm
    list_display = (*auth_admin.UserAdmin.list_display, "forgotten")  # type: ignore[misc]
    readonly_fields = ("last_login", "date_joined")

    @admin.display(description=gettext_lazy("Forgotten password"))
    def forgotten(self, user: User) -> str:
        address = reverse("reset-link", query={"username": user.username})
        return format_html('<a href="{}">{}</a>', address, _("Make a link")) if user.is_active else ""

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change:
            form.tell_of_others(request)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """The site's own page says what will go, and keeps other people's games whole."""
        if (user := self.get_object(request, object_id)) is None:
            raise Http404
        return redirect(reverse("account-delete", query={"username": user.username}))

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {}


class TokenForm(forms.ModelForm[AuthToken]):
    class Meta:
        labels = {"user": gettext_lazy("User"), "expiry": gettext_lazy("Expires")}
        help_texts = {"expiry": gettext_lazy("Leave it empty for a token that lasts until it is revoked.")}
        # One box with one label, where the admin has two with none.
        field_classes = {"expiry": forms.DateTimeField}
        widgets = {"expiry": forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")}


class NewTokenForm(TokenForm):
    name = NameField(label=gettext_lazy("What it is for"), max_length=LONGEST_TOKEN_NAME, required=False)
    scope = forms.ChoiceField(label=gettext_lazy("It may"), choices=TokenTerms.Scope, initial=TokenTerms.Scope.READ)

    def clean(self) -> None:
        try:
            if not self.errors:
                tokens.check_may_be_made(self.cleaned_data["user"], self.cleaned_data["expiry"])
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None


# Knox has no translations, and its own pages know nothing of a token's name and scope. A proxy model could have names
# of ours, but it would have other permissions too.
admin.site.unregister(AuthToken)
apps.get_app_config("knox").verbose_name = gettext_lazy("The API")
AuthToken._meta.verbose_name, AuthToken._meta.verbose_name_plural = gettext_lazy("token"), gettext_lazy("tokens")


@admin.register(AuthToken)
class TokenAdmin(admin.ModelAdmin[AuthToken]):
    list_display = ("key", "owner", "purpose", "may", "made", "expires")
    list_select_related = ("user", "terms")
    ordering = ("-created",)
    raw_id_fields = ("user",)
    search_fields = ("token_key", "user__username", "terms__name")
    made = time_column("created", gettext_lazy("Created"))
    expires = time_column("expiry", gettext_lazy("Expires"))

    @admin.display(description=gettext_lazy("Token"))
    def key(self, token: AuthToken) -> str:
        return f"{token.token_key}…"

    @admin.display(description=gettext_lazy("User"), ordering=Alphabetical("user__username"))
    def owner(self, token: AuthToken) -> str:
        return str(token.user)

    @admin.display(description=gettext_lazy("What it is for"))
    def purpose(self, token: AuthToken) -> str:
        return TokenTerms.of(token).name

    @admin.display(description=gettext_lazy("It may"))
    def may(self, token: AuthToken) -> str:
        return TokenTerms.of(token).get_scope_display()

    def get_fields(self, request: HttpRequest, obj: AuthToken | None = None) -> Any:
        return ("owner", "purpose", "may", "expiry") if obj else ("user", "name", "scope", "expiry")

    def get_readonly_fields(self, request: HttpRequest, obj: AuthToken | None = None) -> Any:
        return ("owner", "purpose", "may") if obj else ()

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs | {"form": TokenForm if obj else NewTokenForm})

    def save_model(self, request: HttpRequest, obj: AuthToken, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["expiry"])
            return
        terms = {name: form.cleaned_data[name] for name in ("name", "scope")}
        made, secret = tokens.create_token(obj.user, expires_at=obj.expiry, **terms)
        obj.pk = made.pk
        self.message_user(request, _("Its secret is shown only now: {secret}", secret=secret), messages.WARNING)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each one's terms too, and by its digest."""
        return [f"{self.key(each)} ({each.user})" for each in objs], {}, set(), []
