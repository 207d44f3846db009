"""Carrying a request out once, however often it is sent. A repeat gets the first one's reply."""

import base64
import hashlib
import io
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from http.cookies import SimpleCookie
from typing import Any, NamedTuple

import msgspec
from cryptography.fernet import Fernet, InvalidToken
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.common.errors import ConflictError, MismatchError
from games.common.language import _
from games.site.db import leases
from games.site.db.outages import OUTAGES
from games.site.db.snapshots import release_connection
from games.site.models import Submission

KEPT = timedelta(hours=24)
_WAIT_SECONDS = 20
_POLL_SECONDS = 0.1
_SECONDS_TO_RENEW = 2
# The caches hold only counts of requests and the like.
_WRITES = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "?+(?!kille_)')


class _Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes


class IdempotentRequest:
    """`sender` is who sent the request and the key that they gave it, and `sent` is what it asks."""

    def __init__(self, sender: str, sent: str) -> None:
        self._fingerprint = _hashed("fingerprint", sent).hex()
        self._digest = _hashed("digest", sender).hex()
        self._row = Submission.objects.filter(pk=self._digest)
        # A reply may hold a token or a login, which a copy of the database must not give away.
        self._cipher = Fernet(base64.urlsafe_b64encode(_hashed("secret", f"{sender} {sent}")))

    def earlier_reply(self) -> HttpResponse | None:
        """None for the first, which must then `keep` its reply or `give_up`. A repeat waits for the first."""
        until = time.monotonic() + _WAIT_SECONDS
        while True:
            now = timezone.now()
            if (first := self._row.filter(created_at__gt=now - KEPT).first()) is None:
                if self._begin():
                    return None
            elif first.fingerprint != self._fingerprint:
                raise MismatchError(
                    _("This key was used for another request. Give each request a key of its own."),
                    code="idempotency_key_reused",
                )
            elif first.reply is not None:
                return self._opened(bytes(first.reply))
            elif not (first.leased_until and first.leased_until > now):
                self._take_over(self._row.filter(leased_until=first.leased_until, reply=None))
            elif time.monotonic() > until:
                raise _in_progress()
            else:
                release_connection()
                time.sleep(_POLL_SECONDS)

    def keep(self, response: HttpResponse) -> None:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        reply = _Reply(response.status_code, dict(response.headers), cookies, response.content)
        # If the database has just gone, the reply still says truly what was done.
        with suppress(*OUTAGES):
            self._row.update(reply=self._cipher.encrypt(msgspec.msgpack.encode(reply)))

    def give_up(self, *, is_refused: bool) -> None:
        """It may be tried again if it was refused, or failed before it had changed anything."""
        with suppress(*OUTAGES):
            (self._row if is_refused else self._row.filter(took_effect=False)).delete()
            self._row.update(reply=b"")

    @contextmanager
    def noting_effects(self) -> Iterator[None]:
        """The note is written in the request's own transactions, so it is there exactly if one of them committed.

        If this process stalls and a repeat takes its place, it can change nothing afterwards.
        """
        is_noted = False

        def committed() -> None:
            nonlocal is_noted
            is_noted = True

        def note_first(execute: Callable[..., Any], sql: str, *more: Any) -> Any:
            is_due = not is_noted and all(hook is not committed for _, hook, _ in connection.run_on_commit)
            if is_due and _WRITES.match(sql):
                transaction.on_commit(committed)
                if not self._row.update(took_effect=True):
                    raise _in_progress()
            return execute(sql, *more)

        with (
            leases.renewing(lambda: self._row.update(leased_until=leases.expiry())),
            connection.execute_wrapper(note_first),
        ):
            yield

    def _take_over(self, silent: QuerySet[Submission]) -> None:
        """Clear the way for a repeat of a request whose lease has run out, unless that has changed something."""
        if not silent.filter(took_effect=False).delete()[0]:
            # That waited for any long transaction of the request's own, which keeps it from renewing its lease.
            release_connection()
            time.sleep(_SECONDS_TO_RENEW)
            if silent.exists():
                raise _outcome_unknown()

    def _begin(self) -> bool:
        now = timezone.now()
        try:
            with transaction.atomic():
                Submission.objects.filter(created_at__lte=now - KEPT).delete()
                Submission.objects.create(
                    pk=self._digest, fingerprint=self._fingerprint, created_at=now, leased_until=leases.expiry()
                )
        except IntegrityError:
            return False
        # From here on it touches only the row that it made, and not one of a repeat that has taken its place.
        self._row = self._row.filter(created_at=now)
        return True

    def _opened(self, stored: bytes) -> HttpResponse:
        try:
            reply = msgspec.msgpack.decode(self._cipher.decrypt(stored), type=_Reply)
        except InvalidToken:
            raise _outcome_unknown() from None
        kept: dict[str, Any] = {"content": reply.content, "status": reply.status, "headers": reply.headers}
        onward = reply.headers.get("Location")
        response = HttpResponseRedirect(onward, **kept) if onward else HttpResponse(**kept)
        response["Idempotent-Replayed"] = "true"
        response.cookies = SimpleCookie("\n".join(reply.cookies))
        return response


def digest_of(request: HttpRequest) -> str:
    """Of all that a request asks. A form's boundary differs each time, so its parts are read one by one."""
    digest = hashlib.sha256(f"{request.method} {request.get_full_path()}".encode())
    for part in _parts(request) if request.content_type == "multipart/form-data" else [_body(request)]:
        digest.update(part)
    return digest.hexdigest()


def _body(request: HttpRequest) -> bytes:
    """As `request.body`, which refuses what is larger than a form. The caller has checked the size."""
    if "_body" not in vars(request):
        vars(request).update(_body=(body := request.read()), _stream=io.BytesIO(body))
    return request.body


def _parts(request: HttpRequest) -> Iterable[bytes]:
    # By itself Django reads only the form of a POST.
    fields, uploads = (
        (request.POST, request.FILES)
        if request.method == "POST"
        else request.parse_file_upload(request.META, io.BytesIO(_body(request)))
    )
    yield fields.urlencode().encode()
    file: UploadedFile[bytes]
    for name, files in uploads.lists():
        for file in files:
            yield f"{name} {file.size}".encode()
            yield from file.chunks()
            file.seek(0)


def _hashed(use: str, text: str) -> bytes:
    # Stored rows are found by these, so the salt stays as it is.
    return salted_hmac(f"games.serving.once.{use}", text, algorithm="sha256").digest()


def _in_progress() -> ConflictError:
    return ConflictError(_("This was sent before, and is still being done. Try again shortly."), code="in_progress")


def _outcome_unknown() -> ConflictError:
    reason = _("This was sent before, and was cut off. Check whether it took effect before you send it anew.")
    return ConflictError(reason, code="outcome_unknown")
