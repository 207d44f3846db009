"""The sandbox's one entry: it compiles a file, or answers a view."""

import binascii
import gc
import json
import marshal
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import wit_world

from . import isolation, kille, own_files, stdlib, watching

_LONGEST_ANSWER = 60
_RESERVE_BYTES = 256 * 1024
_NEXT_BYTES, _LONG_RUN = 64, 20_000
_scan = json.JSONDecoder().scan_once  # type: ignore[attr-defined]
_output, _chance = watching.Output(), isolation.Chance()


class Script:
    def __init__(self) -> None:
        self.start: dict[str, Any] = {}
        self.choose: Callable[[dict[str, Any]], object] | None = None
        # Given up when memory has run out, so that there is room to say so.
        self.reserve = bytes(_RESERVE_BYTES)

    def answer(self, request: dict[str, Any]) -> str:
        try:
            if "start" in request:
                self.start = start = request["start"]
                _output.most = start["most_printed"]
                own_files.lay_out(start["sizes"])
            if "watched" in request:
                watching.report_progress(_output)
            if (view := request["view"]) is not None:
                view["rules"], view["ranks"] = self.start["rules"].copy(), self.start["ranks"].copy()
            _chance.begin_move(view["random"] if view else 0)
            choose = self.choose or self._load()
            chosen = "" if view is None else choose(view)
            if type(chosen) is str and not _output.size and chosen.isascii():
                return "=" + chosen[:_LONGEST_ANSWER]
            text = str.__str__(chosen) if isinstance(chosen, str) else repr(chosen)
            reply = {"answer": watching.encodable(text[:_LONGEST_ANSWER]), "is_text": isinstance(chosen, str)}
        except BaseException as error:
            self.reserve = b""
            reply = {"failure": watching.failure_of(error)}
        return json.dumps({**reply, "printed": _output.take()})

    def _load(self) -> Callable[[dict[str, Any]], object]:
        sys.argv = ["bot.py"]
        sys.modules["bot"] = module = ModuleType("bot")
        own_files.run(module, f"{own_files.FOLDER}/bot.py", self.start["compiled"])
        if not callable(choose := getattr(module, "choose", None)):
            raise NameError("the script must define a function choose(view)")
        self.choose = choose
        return choose  # type: ignore[no-any-return]


def _compiled(path: str, source: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(source, f"{own_files.FOLDER}/{path}", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    return binascii.b2a_base64(marshal.dumps(code), newline=False).decode()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def run(self, request: str) -> str:
        fields = _scan(request, 0)[0]
        return _compiled(**fields) if "source" in fields else _script.answer(fields)


def _rehearse() -> None:
    """Python rewrites code as it warms up. Doing that now spares each instance from copying those pages."""
    code = _compiled("bot.py", "def choose(view): return view['legal'][0]")
    start = {"sizes": {"bot.py": 1}, "compiled": code, "rules": {}, "ranks": {}, "most_printed": 1}
    for _ in range(100):
        script = Script()
        for request in ({"start": start}, {}):
            script.answer({**request, "view": {"legal": ["stand"], "random": 0.5}})
    del sys.modules["bot"]


def _fill_holes(ballast: list[object]) -> None:
    """Use up the gaps in the heap. An instance's new objects then lie together, and it copies far fewer pages."""
    last = run = 0
    for index in range(len(ballast)):
        ballast[index] = filler = object()
        run, last = run + 1 if 0 < id(filler) - last <= _NEXT_BYTES else 0, id(filler)
        if run == _LONG_RUN:
            return


stdlib.install()
sys.modules["kille"] = kille
sys.stdout = sys.stderr = _output
_chance.install()
isolation.install()
_rehearse()
_script = Script()
_ballast: list[object] = [None] * 400_000
gc.collect()
_fill_holes(_ballast)
# The collector would otherwise write to every page, and each instance get its own copy of them.
gc.freeze()
