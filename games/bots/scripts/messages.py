"""What is sent to the sandbox's host process and back, as a line of JSON each."""

from typing import Literal

from msgspec import Struct


class Request(Struct):
    """Run the script anew for each view. With no views, only check that it loads."""

    script: str
    # A list, as JSON. The sandbox reads text several times quicker than it takes in objects.
    views: str


class Answer(Struct, array_like=True):
    """What `choose` returned, or its `repr` if that was not text."""

    text: str
    is_text: bool


class Frame(Struct):
    line: int
    function: str


class Failure(Struct):
    """`name` and `text` are those of the exception. `frames` are in the script, the innermost last."""

    kind: Literal["error", "timeout", "died"]
    name: str = ""
    text: str = ""
    frames: list[Frame] = []


class Reply(Struct):
    """There is an answer for every view, or else a `failure`. `seconds` is the processor time that was used."""

    answers: list[Answer] = []
    failure: Failure | None = None
    printed: str = ""
    seconds: float = 0
