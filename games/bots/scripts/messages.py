"""What passes between the service and the sandbox, as JSON. A script can forge all that comes out."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from games.bots.scripts.limits import PRINTED_CHARACTERS

_Text = Annotated[str, Meta(max_length=1000)]
_Printed = Annotated[str, Meta(max_length=PRINTED_CHARACTERS)]


class Start(Struct):
    """What a script needs only once. `compiled` is `bot.py`, and `rules` and `ranks` go into every view."""

    compiled: str
    sizes: dict[str, int]
    rules: object
    ranks: object
    most_printed: int = PRINTED_CHARACTERS


class Request(Struct, omit_defaults=True):
    """Answer this view, or with none only run the file. If it is `watched`, report `Progress`."""

    view: Raw | None
    start: Start | None = None
    watched: bool = False


class Frame(Struct, array_like=True, frozen=True):
    path: _Text
    line: Annotated[int, Meta(ge=0, lt=2**31)]
    function: _Text


_Frames = Annotated[list[Frame], Meta(max_length=30)]


class Failure(Struct):
    """An exception. `frames` are in the script's own files, the innermost last."""

    name: _Text
    text: _Text
    frames: _Frames


class Reply(Struct):
    """`answer` is what `choose` returned, or its `repr` if that was not text."""

    answer: _Text = ""
    is_text: bool = True
    failure: Failure | None = None
    printed: _Printed = ""


class Read(Struct, tag="read"):
    path: _Text


class Compiled(Struct, tag="compiled"):
    path: _Text


class Simulate(Struct, tag="simulate"):
    view: dict[str, Any]
    move: _Text
    games: int
    bot: _Text | None


class Progress(Struct, tag="progress"):
    frames: _Frames = []
    printed: _Printed = ""


Call = Read | Compiled | Simulate | Progress

encode = msgspec.json.Encoder().encode
decode_call = msgspec.json.Decoder[Call](Call).decode
_decode_reply = msgspec.json.Decoder(Reply).decode


def decode_reply(text: str) -> Reply:
    """Most replies are only an answer, which comes after an equals sign to spare the sandbox its JSON."""
    return Reply(text[1:100]) if text.startswith("=") else _decode_reply(text)
