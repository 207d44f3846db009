from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Permission, User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.privacy import publishing
from games.site import roles
from games.site.admin import ForStaff
from games.spaces.models import Space

_MAKING_ACCOUNTS = "make_accounts"


@admin.register(Space)
class SpaceAdmin(ForStaff):
    list_display = fields = ("handle", "name", "kind", "visibility", "created_at", "makes_accounts")
    list_filter = ("kind", "visibility")
    search_fields = ("handle", "name")
    actions = ("make_public", "make_private", "allow_accounts", "forbid_accounts")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        allowed = User.objects.filter(pk=OuterRef("user"), user_permissions__codename=_MAKING_ACCOUNTS)
        owned = super().get_queryset(request).filter(Q(user__isnull=False) | Q(kind=Space.Kind.CLUB))
        marked: QuerySet[Any] = owned.annotate(is_allowed=Exists(allowed))
        return marked

    @admin.display(description=gettext_lazy("Allowed to make accounts"), boolean=True)
    def makes_accounts(self, space: Any) -> bool:
        return bool(space.is_allowed)

    # Here as well as under Users, which is not open to all staff.
    @admin.action(description=gettext_lazy("Let the chosen users make accounts for their clubs"))
    def allow_accounts(self, request: HttpRequest, chosen: QuerySet[Space]) -> None:
        for user in User.objects.filter(space__in=chosen.values("pk")):
            user.user_permissions.add(Permission.objects.get(codename=_MAKING_ACCOUNTS))
            self.message_user(request, _("{name} is allowed to make accounts.", name=user.username))

    @admin.action(description=gettext_lazy("Stop letting the chosen users make accounts"))
    def forbid_accounts(self, request: HttpRequest, chosen: QuerySet[Space]) -> None:
        for user in User.objects.filter(space__in=chosen.values("pk")):
            user.user_permissions.remove(Permission.objects.get(codename=_MAKING_ACCOUNTS))
            self.message_user(request, _("{name} is no longer allowed to make accounts.", name=user.username))

    @admin.action(description=gettext_lazy("Make the chosen public"))
    def make_public(self, request: HttpRequest, chosen: QuerySet[Space]) -> None:
        self._publish(request, chosen, Space.Visibility.PUBLIC)

    @admin.action(description=gettext_lazy("Make the chosen private"))
    def make_private(self, request: HttpRequest, chosen: QuerySet[Space]) -> None:
        self._publish(request, chosen, Space.Visibility.PRIVATE)

    def _publish(self, request: HttpRequest, chosen: QuerySet[Space], visibility: Space.Visibility) -> None:
        for space in chosen:
            publishing.publish(space, visibility, by=roles.caller(request))
            self.message_user(request, f"{space}: {visibility.label}")
