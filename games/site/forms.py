"""What all forms share, and the page that asks before something is deleted or stopped."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from games.common.errors import RefusalError
from games.common.language import _
from games.common.text import is_printable

ViewT = TypeVar("ViewT", bound=Callable[..., HttpResponse])


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Turn a refusal into an error of this form, at its field where it has one."""
        try:
            yield
        except RefusalError as refusal:
            name = next((part for part in (refusal.field or "").split(".") if part in self.fields), None)
            self.add_error(name, str(refusal))

    def offer(self, name: str, rows: QuerySet[Any]) -> None:
        """Give a field that chooses among rows its choices."""
        chooser: Any = self.fields[name]
        chooser.queryset = rows

    def flash_errors(self, request: HttpRequest) -> None:
        """For a small form on another view's page."""
        for reasons in self.errors.values():
            messages.error(request, str(reasons[0]))


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


def button(view: ViewT) -> ViewT:
    """For a view that a logged-in user posts to."""
    return login_required(require_POST(view))


def form_page(view: ViewT) -> ViewT:
    """For a page with a form that needs a login."""
    return login_required(require_http_methods(["GET", "HEAD", "POST"])(view))


def unless_gone(page: str, *path: str) -> Callable[[ViewT], ViewT]:
    """For a view that removes something, which another tab or person may have done first.

    That leads to `page`, whose address is made from the parts of the view's own that `path` names.
    """

    def decorate(view: ViewT) -> ViewT:
        @wraps(view)
        def guarded(request: HttpRequest, **parts: object) -> HttpResponse:
            try:
                return view(request, **parts)
            except Http404:
                if request.method != "POST":
                    raise
                messages.info(request, _("It is gone already, or is not yours to see any more. Nothing was changed."))
                return redirect(page, *(parts[name] for name in path))

        return cast("ViewT", guarded)

    return decorate


def onward(request: HttpRequest) -> str | None:
    """The `next` of the address, if it is a page of ours."""
    address = request.GET.get("next", "")
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else None


@contextmanager
def flashing_refusals(request: HttpRequest) -> Iterator[None]:
    """For a button with no form to show the refusal in."""
    try:
        yield
    except RefusalError as refusal:
        messages.error(request, str(refusal))


class NameField(forms.CharField):
    def validate(self, value: str) -> None:
        super().validate(value)
        if not is_printable(value):
            raise forms.ValidationError(_("Control characters are not allowed."))


class NameChoiceField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Any) -> str:
        return str(getattr(obj, "name_in_a_menu", obj.name))


@dataclass(frozen=True)
class Question:
    title: str

    goes: Sequence[str]
    button: str
    back: str
    stays: str = ""
    # The label of the way back, where "Keep it" does not fit.
    decline: str = ""
    # What has to be typed to go on, if anything.
    word: str = ""
    # The address of a copy to take first.
    download: str = ""
    # Why it cannot be done just now.
    obstacle: str = ""
    can_be_undone: bool = False
    # The labels of what more can be chosen to go, by name. None is ticked at first.
    ticks: Mapping[str, str] = field(default_factory=dict)


class _TypedForm(Form):
    confirm = NameField(
        max_length=150, widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"})
    )


def confirming(
    request: HttpRequest, question: Question, delete: Callable[..., object], *, done: str, then: str = ""
) -> HttpResponse:
    """A POST calls `delete` with what was typed and the ticks by name, and leads to `then`, or else back."""
    form = (_TypedForm if question.word else Form)(posted(request))
    form.fields |= {name: forms.BooleanField(label=label, required=False) for name, label in question.ticks.items()}
    form.order_fields(list(question.ticks))
    if question.word:
        form.fields["confirm"].label = _("To go on, type {word}", word=question.word)
    if form.is_valid():
        with form.showing_refusals():
            delete(form.cleaned_data.get("confirm"), **{name: form.cleaned_data[name] for name in question.ticks})
            messages.success(request, done)
            return redirect(then or question.back)
    return render(request, "site/confirm.html", {"question": question, "form": form})
