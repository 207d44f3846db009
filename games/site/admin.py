"""What the admin's pages share."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.core.paginator import Paginator
from django.db.models import CharField, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.functional import cached_property

from games.common.errors import RefusalError
from games.site import roles
from games.site.db.alphabet import Alphabetical
from games.site.scopes import Scoped, reader_of
from games.site.tags import when

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class CountingAhead(Paginator[Any]):
    """Counts only some pages past the one that is shown, since counting all of history takes longer every day."""

    PAGES_AHEAD = 10
    shown = 1

    @cached_property
    def count(self) -> int:
        rows = cast("QuerySet[Any]", self.object_list)
        return rows.order_by().values("pk")[: (self.shown + self.PAGES_AHEAD) * self.per_page].count()


class _AlphabeticalList(ChangeList):
    def get_ordering_field(self, field_name: Any) -> Any:
        column = super().get_ordering_field(field_name)
        texts = {field.name for field in self.opts.fields if isinstance(field, CharField)}
        return Alphabetical(column) if column in texts else column


class SortingAlphabetically(admin.ModelAdmin[Any]):
    """A click on a column of text gives the site's order, and not the database's."""

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return _AlphabeticalList


class ForStaff(SortingAlphabetically):
    """Open to all staff, as the same things are in the API. Only what is `allowed` can be done to a row."""

    allowed: tuple[str, ...] = ()
    show_full_result_count = False
    list_per_page = 50

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *args: Any, **kwargs: Any
    ) -> Any:
        paginator, shown = CountingAhead(queryset, per_page), request.GET.get(PAGE_VAR, "")
        paginator.shown = int(shown) if re.fullmatch("[0-9]{1,9}", shown) else 1
        return paginator

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        if issubclass(self.model, Scoped):
            return self.model.objects.visible_to(reader_of(request))
        return super().get_queryset(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return roles.may_administer(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return roles.may_administer(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return "add" in self.allowed and roles.may_administer(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return "change" in self.allowed and roles.may_administer(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return "delete" in self.allowed and roles.may_administer(request.user)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list the rows of our own bookkeeping too, by the names of their classes."""
        _listed, _counts, forbidden, protected = super().get_deleted_objects(objs, request)
        return list(map(str, objs)), {}, forbidden, protected

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for each in queryset:
            self.delete_model(request, each)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """By default any column can be filtered on in the address, and a seed guessed letter by letter."""
        return lookup.split("__", maxsplit=1)[0] in self.list_filter


class WithActions(ForStaff):
    def asking_first(self, request: HttpRequest, chosen: QuerySet[Any], warning: str) -> HttpResponse | None:
        """For an action that cannot be undone: the page that asks, or None once that has been answered."""
        if request.POST.get("post"):
            return None
        _do, action, label = self.get_action(request.POST["action"])  # type: ignore[misc]
        context = {"title": label, "opts": self.opts, "action": action, "warning": warning, "chosen": chosen}
        context |= {"checkbox": ACTION_CHECKBOX_NAME, **self.admin_site.each_context(request)}
        return TemplateResponse(request, "admin/confirm_action.html", context)

    def for_each(self, request: HttpRequest, chosen: QuerySet[Any], do: Callable[[Any], object], done: str) -> None:
        for each in chosen:
            try:
                do(each)
            except RefusalError as refusal:
                self.message_user(request, f"{each}: {refusal}", messages.ERROR)
            else:
                self.message_user(request, f"{each}: {done}")


def time_column(field: str, label: "StrOrPromise") -> Any:
    """Django's own would not name the zone."""

    def shown(_admin: object, row: Model) -> str:
        return when(getattr(row, field))

    return admin.display(shown, description=label, ordering=field)
