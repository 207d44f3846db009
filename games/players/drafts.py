"""The server's part in keeping what is typed in the editor. The rest is in drafts.js."""

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from games.site.roles import caller

_KEY_BYTES = 16
_LONGEST_STAMP = 20
_A_YEAR = 365 * 24 * 3600


def keys_for(request: HttpRequest) -> dict[str, str]:
    """A draft stays in the browser after its login has ended, so it is enciphered with a key that needs that login."""
    user = caller(request)
    secret = salted_hmac(
        "games.players.drafts", f"{user.pk} {user.date_joined.timestamp()}", algorithm="sha256"
    ).digest()
    return {"owner": secret[:_KEY_BYTES].hex(), "key": secret[_KEY_BYTES:].hex()}


def saved(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Tells the next editor that the draft which was sent can go. The page that follows may be any page."""
    stamp = request.POST.get("draft", "")
    if stamp.isascii() and stamp.isdecimal() and len(stamp) <= _LONGEST_STAMP:
        response.set_cookie("saved_draft", stamp, max_age=_A_YEAR, samesite="Lax")
    return response
