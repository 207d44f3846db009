"""Bots that misbehave, and scripts."""

import time
from textwrap import dedent, indent

from games.bots.bot import Bot
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import Program


class Raises(Bot):
    def choose(self, view, rng):
        raise RuntimeError


class Cheats(Bot):
    def choose(self, view, rng):
        return "peek"


class Sleeps(Bot):
    move_seconds = 0.05

    def choose(self, view, rng):
        time.sleep(30)


def script(body, *, before=""):
    """A script whose `choose` has this body, from the line after `before` and its own first."""
    return f"{dedent(before)}def choose(view):\n{indent(dedent(body).strip(), '    ')}\n"


def threshold_script(card):
    """The twin of `threshold-CARD`."""
    swaps = f'view["low_harlequin"] or view["rank"] <= view["ranks"]["{card}"]'
    return script(f'return "swap" if "swap" in view["legal"] and ({swaps}) else view["passive"]')


STANDS = script('return view["legal"][0]')
AT_RANDOM = script('return view["legal"][int(view["random"] * len(view["legal"]))]')
CRASHES = script('print("holding", view.get("card"))\nreturn 1 / 0')
LOOPS = script("while True:\n    pass")
# It counts its moves and the events that it has seen, and its choice depends on all of them.
REMEMBERS = script(
    """
    notes.append(len(view["since"]) + int(100 * view["random"]))
    return view["legal"][sum(notes) % min(2, len(view["legal"]))]
    """,
    before="notes = []\n",
)


def script_bot(text, files=None, **options):
    return ScriptBot(Program({"bot.py": text.encode(), **(files or {})}), **options)
