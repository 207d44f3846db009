"""The import page: check a file, watch its games, and save them."""

import io
from typing import Any, BinaryIO, cast

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts import permissions
from games.accounts.rate_limits import spend_heavy_request
from games.accounts.users import caller
from games.api.uploads import refuse_large_upload
from games.common import limits
from games.records.faults import RecordError
from games.records.scoresheets import blank_scoresheet
from games.transfer import imports
from games.web import import_report
from games.web.forms import Form

_LISTED = 20
_EXAMPLE = """\
game,deal,player,shown,moves,drew
Friday,1,Åsa,3,swap reenter,
,,Bo,8,swap,
,,Cia,Pig,stand,
,,Dag,7,swap,Inn
"""


class ImportForm(Form):
    file = forms.FileField(label="A file", required=False, allow_empty_file=True)
    text = forms.CharField(
        label="Or paste the rows, or a record",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "wrap": "off", "spellcheck": "false"}),
    )

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["file"] is None and not self.cleaned_data["text"].strip():
            raise forms.ValidationError("Choose a file, or paste a scoresheet or a record.")

    def content(self) -> BinaryIO:
        upload = self.cleaned_data["file"]
        return io.BytesIO(self.cleaned_data["text"].encode()) if upload is None else cast("BinaryIO", upload.file)


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    """The CSRF check reads the whole body, so it is put off until the size has been checked."""
    refuse_large_upload(request)
    return _import_page(request)


@csrf_protect
def _import_page(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    saving = "save" in request.POST
    if saving and not permissions.may_write(request.user):
        return redirect_to_login(request.path)
    context: dict[str, Any] = {"form": form, "example": _EXAMPLE}
    if form.is_valid():
        file = form.content()
        with form.showing_refusals():
            spend_heavy_request(request)
            try:
                context |= _save(request, file) if saving else {"findings": import_report.look_over(file)}
            except RecordError as error:
                context |= {
                    "rows": import_report.rows_at_fault(file, error.faults),
                    "fault_count": min(len(error.faults), import_report.FAULTS_SHOWN),
                    "more_faults": len(error.faults) > import_report.FAULTS_SHOWN,
                    "replaceable": any(fault.code == "changed_record" for fault in error.faults),
                }
    return render(request, "games/import.html", context)


@require_safe
def scoresheet(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="kille-scoresheet.csv"'}
    return HttpResponse(blank_scoresheet(), content_type="text/csv; charset=utf-8", headers=headers)


def _save(request: HttpRequest, file: BinaryIO) -> dict[str, Any]:
    saved: list[imports.Imported] = []
    summary = imports.import_file(
        file,
        owner=caller(request),
        replace_changed=request.POST["save"] == "replacing",
        most_records=limits.RECORDS_IN_A_REQUEST,
        on_imported=saved.append,
    )
    return {"summary": summary, "saved": saved[:_LISTED]}
