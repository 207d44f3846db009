"""A script remembers for one game, and gives the same answers wherever that game is played or taken up."""

import json

import msgspec
import pytest
from django.db import connection

from games.analysis.what_if import Change, what_if
from games.bots.registry import BUILT_IN
from games.bots.runner import generator, generators, play_game, take_turn
from games.bots.scripts.bot import ScriptBot
from games.live import kept_scripts
from games.live import play as live
from games.rules.deals import deals_of
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.registry import GAMES, PRESETS
from games.rules.shuffle import Shuffle
from games.rules.visibility import Transcript
from games.tables import log
from games.tables.models import Table
from tests.support.bots import REMEMBERS, script, script_bot
from tests.support.tournaments import play_all
from tournaments.comparing.lines import ENDINGS, Contest, Notes, play_block, play_line

CLASSIC = PRESETS["classic"].rules
RANDOM = BUILT_IN["random"]
# As REMEMBERS, but with no chance in it.
COUNTS = REMEMBERS.replace(' + int(100 * view["random"])', "")


def choices(events, seat):
    return [event for event in events if isinstance(event, Chose) and event.seat == seat]


@pytest.mark.parametrize("keeper", ["notes", "math.notes", "sys.modules['builtins'].notes"])
def test_each_seat_of_each_game_starts_with_nothing(keeper):
    before = f"import math, sys\ntry: {keeper}\nexcept Exception: {keeper} = []\n"
    bot = script_bot(
        script(f"{keeper}.append(1)\nreturn view['legal'][-1 if len({keeper}) == 2 else 0]", before=before)
    )

    for seed in "ab":
        events = play_game(PRESETS["no-reentry"].rules, [bot] * 4, seed).events
        for seat in range(4):
            swaps = [number for number, made in enumerate(choices(events, seat)) if made.choice != "stand"]
            assert swaps == ([1] if len(choices(events, seat)) > 1 else [])


@pytest.mark.parametrize("game", GAMES)
def test_since_adds_up_to_all_that_the_seat_has_seen_and_no_more(game, monkeypatch):
    told, answer_in = [], ScriptBot.answer_in

    def listening(*arguments):
        answer, printed = answer_in(*arguments)
        told.extend(json.loads(printed))
        return answer, printed

    monkeypatch.setattr(ScriptBot, "answer_in", listening)
    bot = script_bot(script("print(json.dumps(view['since']))\nreturn view['legal'][-1]", before="import json\n"))
    events = play_game(GAMES[game].default_rules, [bot, RANDOM, RANDOM], "seed").events

    last = max(index for index, event in enumerate(events) if isinstance(event, Chose) and event.seat == 0)
    assert told == json.loads(msgspec.json.encode([step.event for step in Transcript(events).steps(seat=0)][:last]))


def test_an_error_leaves_its_memory_and_a_time_out_takes_it():
    body = """
    notes.append(1)
    print(len(notes))
    while len(notes) == 3: pass
    1 / 0
    """
    bot = script_bot(script(body, before="notes = []\n"), budget=10**7)
    match = Match.start(rules := PRESETS["krypkille"].rules, 3, Shuffle("seed", rules.pack))
    faults = []
    while len(faults) < 5:
        faults += filter(None, [take_turn(match, RANDOM if match.turn.seat else bot, generator("seed"))])

    assert [fault.printed.strip() for fault in faults] == ["1", "2", "3", "1", "2"]


def test_a_game_that_is_taken_up_at_any_choice_goes_on_the_same():
    bot = script_bot(REMEMBERS)
    events = play_game(CLASSIC, [bot] * 3, "seed").events

    for index, made in enumerate(events):
        if isinstance(made, Chose):
            match = Match(events[:index], Shuffle("seed"))
            take_turn(match, bot, generators("seed", 3)[made.seat])
            assert match.events[index] == made


@pytest.mark.parametrize("field", ["random", "script"])
def test_a_comparison_gives_what_each_of_its_lines_gives_alone(field):
    a, b = script_bot(REMEMBERS), script_bot(script("1 / (len(view['since']) % 3)\nreturn view['legal'][-1]"))
    watches = script_bot(COUNTS.replace('len(view["since"])', 'str(view["since"]).count("fault")'))
    contest = Contest(CLASSIC, (a, b), (RANDOM if field == "random" else watches,), 4, "seed")

    for block in range(2):
        nets = [
            [
                sum(play_line(contest, block, seat, rival, end).state.result.net[seat] for end in range(ENDINGS))
                for rival in (0, 1)
            ]
            for seat in range(4)
        ]
        assert play_block(contest, block, Notes()).leads == [(first - second) / ENDINGS for first, second in nets]


def test_in_a_what_if_it_remembers_the_deals_before():
    bot, taken_over = script_bot(COUNTS), 0
    for seed in "abcdef":
        events = play_game(CLASSIC, [bot] * 5, seed).events
        deal = list(deals_of(events))[1]
        seq, first = next(
            (seq, each) for seq, each in enumerate(deal.events, deal.first_seq) if isinstance(each, Chose)
        )
        change = Change(seq, "swap" if first.choice == "stand" else "stand")
        other = what_if(events, deal, rules=CLASSIC, change=change, bot=bot, seed="seed")
        whole = [*events[: deal.first_seq - 1], *other.deal.events]
        for at in (at for at, author in other.authors.items() if author == "bot"):
            notes = Transcript(whole[: at - 1]).steps()
            own = [
                step.seq for step in notes if isinstance(step.event, Chose) and step.event.seat == whole[at - 1].seat
            ]
            # Its notes add up to the number of events so far, whatever its own choices were.
            legal = Match(whole[: at - 1], Shuffle(seed)).turn.legal
            assert whole[at - 1].choice == legal[(at - 1) % 2]
            taken_over += bool(own)
    assert taken_over


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_live_table_plays_the_game_of_a_tournament_also_after_restarts(ada, monkeypatch, is_kept):
    monkeypatch.setattr(kept_scripts, "QUICK_TO_REBUILD", 0 if is_kept else 10**12)
    slug = ada.create("players/", {"name": "Notes", "script": REMEMBERS, "games": ["one_card"]})["slug"]
    me = ada.create("players/", {"name": "Me"})["slug"]
    table = ada.create("tables/", {"seats": [me, slug, slug, "random"]})["id"]
    seed = Table.objects.unscoped().get(pk=table).seed

    while turns := ada.all("turns/"):
        (turn,) = turns
        ada.post(f"tables/{table}/moves/", {"seat": 0, "after": turn["after"], "move": turn["legal_moves"][0]})

    bot = script_bot(REMEMBERS)
    assert log.read(int(table)) == play_game(CLASSIC, [BUILT_IN["always-stand"], bot, bot, RANDOM], seed).events


def test_a_script_thinks_in_no_transaction_and_a_worker_takes_on_a_slow_one(ada, monkeypatch):
    depths, attempt, outside = set(), ScriptBot.attempt, len(connection.atomic_blocks)
    slug = ada.create("players/", {"name": "Notes", "script": REMEMBERS, "games": ["one_card"]})["slug"]
    monkeypatch.setattr(ScriptBot, "attempt", lambda *all_: depths.add(len(connection.atomic_blocks)) or attempt(*all_))
    with monkeypatch.context() as slow:
        slow.setattr(live, "SECONDS_TO_THINK", 0)
        table = ada.create("tables/", {"seats": [slug] * 3})
    assert table["status"] == "playing"

    play_all()

    assert (ada.get(f"tables/{table['id']}/")["status"], depths) == ("finished", {outside})
