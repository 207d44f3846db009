"""The replay page for a game that is in no table, such as one that was played again from its seed."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.records.parsing import parse_record
from games.records.replaying import replay
from games.rules.visibility import Transcript
from games.web.tables import checked_step


def replay_page(request: HttpRequest, record: dict[str, Any], *, back: tuple[str, str], download: str) -> HttpResponse:
    """`back` is the address and the name of the page that the game belongs to."""
    played = replay(parse_record(record))
    transcript, names, end = Transcript(played.events), played.record.players, played.state.result
    step = checked_step(request, transcript)
    context = {
        "title": played.record.heading.title,
        "back": back,
        "download": download,
        "viewpoints": list(enumerate(names)),
        "results": list(zip(names, end.places, end.net, strict=True)) if end else [],
        "data": {
            "record": record,
            "names": names,
            "seq": len(transcript),
            "at": step.get("at"),
            "seat": step.get("seat"),
        },
    }
    return render(request, "games/unsaved_replay.html", context)
