"""The import page: send a file, watch its games, answer what is in doubt, and save them."""

from contextlib import ExitStack, nullcontext
from itertools import zip_longest
from typing import Any

import msgspec
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_safe

from games.common import language, limits, workbooks
from games.common.alphabet import alphabetical
from games.common.errors import BusyError
from games.common.language import _
from games.common.text import as_printable
from games.imports import jobs
from games.imports.forms import FileForm, ReadingForm, options_in
from games.imports.models import ImportJob, Revision
from games.imports.reports import Report
from games.players.players import people_of
from games.records.scoresheets.blank import blank_csv, blank_xlsx
from games.site import roles
from games.site.db import leases
from games.site.db.snapshots import release_connection
from games.site.forms import posted
from games.site.roles import caller
from games.site.scopes import Reader, reader_of
from games.site.serving import heavy, helpers
from games.site.serving.rate_limits import address_of, spend_heavy_request
from games.spaces import spaces
from games.tables.models import Table

_EXAMPLE = gettext_lazy(
    "game,deal,player,shown,moves,drew\n"
    "Friday,1,Åsa,3,swap reenter,\n"
    ",,Bo,8,swap,\n"
    ",,Cia,Pig,stand,\n"
    ",,Dag,7,swap,Inn\n"
)
# Most files are done by then, and their senders never see the progress.
_WAIT_SECONDS = 3
_MOST_MAPPED, _MOST_KNOWN = 50, 500
_Status = ImportJob.Status


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    """The CSRF check reads the whole body, so it is put off until the size has been checked."""
    heavy.refuse_large_upload(request)
    release_connection()
    is_large = heavy.stated_length(request) > limits.MEBIBYTE
    with heavy.LARGE_UPLOADS.staying(address_of(request)) if is_large else nullcontext():
        return _import_page(request)


@csrf_protect
def _import_page(request: HttpRequest) -> HttpResponse:
    given = (request.POST, request.FILES) if request.method == "POST" else ()
    form = FileForm(*given, user=request.user, initial={"club": request.GET.get("club")})
    if form.is_valid():
        with form.showing_refusals():
            spend_heavy_request(request)
            upload, user = form.cleaned_data["file"], request.user if roles.may_write(request.user) else None
            fields = {
                "user": user,
                "club": form.cleaned_data["club"],
                "name": as_printable(upload.name)[:255] if upload else "",
            }
            # A file that has been mended is read as it was said to be before.
            if (
                earlier := _own_jobs(request)
                .filter(pk=as_printable(request.POST.get("instead_of", "")), status=_Status.CHECKED)
                .first()
            ):
                fields |= (
                    {"date_order": earlier.date_order, "encoding": earlier.encoding}
                    if earlier.name == fields["name"]
                    else {}
                )
                earlier.delete()
            return redirect("import-job", jobs.create(jobs.pack(form.content()), **fields).pk)
    unsaved = _own_jobs(request).filter(user=request.user.pk or 0).exclude(status=_Status.SAVED).order_by("-created_at")
    return render(
        request, "imports/import.html", {"form": form, "example": _EXAMPLE, "unsaved": unsaved.defer("report")}
    )


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def job_page(request: HttpRequest, key: str) -> HttpResponse:
    """It starts whatever the job has to do, also if that was cut off."""
    job = _own_jobs(request).filter(pk=key).first()
    if not request.user.is_authenticated and (job is None or "save" in request.POST):
        return redirect_to_login(request.path)
    if job is None:
        messages.error(request, _("That import is not kept any more. Send the file again."))
        return redirect("import")
    if job.status == _Status.CHECKED:
        _ask_for_what_is_new(request, job)
    if request.method == "POST":
        return redirect("import-job", key)
    _start(request, job)
    job = get_object_or_404(_own_jobs(request), pk=key)
    if job.is_busy:
        return render(request, "imports/progress.html", {"job": job})
    return render(request, "imports/import.html", _context(request, job, jobs.report_of(job)))


@require_safe
def scoresheet(request: HttpRequest, kind: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="kille-scoresheet.{kind}"'}
    if kind == "xlsx":
        return HttpResponse(blank_xlsx(headings=language.current()), content_type=workbooks.MEDIA_TYPE, headers=headers)
    return HttpResponse(blank_csv(), content_type="text/csv; charset=utf-8", headers=headers)


def _own_jobs(request: HttpRequest) -> QuerySet[ImportJob]:
    return ImportJob.objects.visible_to(Reader(request.user.pk))


def _ask_for_what_is_new(request: HttpRequest, job: ImportJob) -> None:
    """Its user may have answered something, logged in, or changed the language."""
    is_reworded = job.language != language.current()
    read_again = is_reworded and bool(jobs.report_of(job).warnings.listed)
    if "save" in request.POST:
        options = options_in(request.POST, job.answers.get("taken_as", {}))
        status, changes = _Status.SAVING, {"answers": msgspec.to_builtins(options, str_keys=True)}
    elif (form := ReadingForm(posted(request), user=request.user)).is_valid():
        said = {name: value for name, value in form.cleaned_data.items() if name in request.POST}
        read_again |= any(value != getattr(job, name) for name, value in said.items() if name != "club")
        status, changes = _Status.CHECKING, {"answers": {}, **said}
    elif is_reworded or job.user_id != request.user.pk:
        status, changes = _Status.CHECKING, {}
    else:
        form.flash_errors(request)
        return
    spend_heavy_request(request)
    jobs.ask(job, status, read_again=read_again, user=request.user.pk, **changes)


def _start(request: HttpRequest, job: ImportJob) -> None:
    helper, caller = helpers.for_writing if job.user_id else helpers.for_reading, address_of(request)
    with ExitStack() as place:
        place.enter_context(heavy.LIMITS[helper].staying(caller))
        if not (lease := jobs.claim(job)):
            return
        if not settings.KILLE_HELPERS:
            jobs.run(lease)
            return
        held = place.pop_all()

    def run_in_the_helper() -> None:
        with held, translation.override(job.language), leases.renewing(lambda: jobs.renew(lease)):
            try:
                helper.call(caller, jobs.run, lease)
            except BusyError as refusal:
                # If the helper has died, the lease runs out and the job is taken up again.
                if refusal.code != "interrupted":
                    jobs.fail(lease, str(refusal))

    release_connection()
    leases.in_a_thread(run_in_the_helper).join(_WAIT_SECONDS)


def _context(request: HttpRequest, job: ImportJob, report: Report) -> dict[str, Any]:
    club = spaces.organised_by(request.user).filter(slug=job.club).first()
    text = "" if job.name else jobs.content_of(job).decode()
    context = {
        "job": job,
        "report": report,
        "club": club,
        "example": _EXAMPLE,
        "form": FileForm(user=request.user, initial={"club": job.club, "text": text}),
        "reading_form": ReadingForm(user=request.user, initial=vars(job), auto_id="reading_%s"),
        "warnings": report.outcome.warnings if report.outcome else list(report.warnings),
        "previews": list(zip_longest(report.previews, report.outcome.results if report.outcome else ())),
    }
    if report.outcome and job.status == _Status.CHECKED:
        people = people_of(club or caller(request).space).order_by("-pk")[:_MOST_KNOWN]
        known = {each.slug: each for each in sorted(people, key=lambda each: alphabetical(each.name))}
        new = sorted(report.outcome.new_people, key=lambda each: each.resembles not in known)
        mapped = _MOST_MAPPED if known else 0
        context |= {
            "known_people": known.values(),
            "mappable": [(person, known.get(person.resembles or "")) for person in new[:mapped]],
            "only_listed": new[mapped:],
            "questions": [
                (question, [(each, _last_revision(request, each.table)) for each in question.stored])
                for question in report.questions
            ],
        }
    return context


def _last_revision(request: HttpRequest, table_id: int) -> Revision | None:
    tables = Table.objects.visible_to(reader_of(request)).filter(pk=table_id)
    return Revision.objects.filter(table__in=tables).select_related("replaced_by").order_by("number").last()
