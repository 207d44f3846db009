"""Every number and letter that stands for something in a stored row. Lines may be added here, and never changed."""

import msgspec
import pytest

from games.rules.events import WentOut
from games.rules.one_card.events import Revealed
from games.rules.registry import CARD_KEYS, GAMES, RELATIVES
from games.tables import codec
from games.tables.codes import CARD_CODES, CAUSE_BITS, EVENT_TYPES, PASSED_BITS
from games.tables.derived.models import Elimination, Swap
from tests.support.cases import RECORDS, RELATIVES_RECORDS

CARDS = {
    "mask": 0, "flowerpot": 1, "wreath": 2, "1": 3, "2": 4, "3": 5, "4": 6, "5": 7, "6": 8, "7": 9, "8": 10, "9": 11,
    "10": 12, "11": 13, "12": 14, "inn": 15, "cavalier": 16, "pig": 17, "hussar": 18, "cuckoo": 19, "harlequin": 20,
    "ace": 21, "jack": 22, "queen": 23, "king": 24, "fool": 25, "owl": 26, "pot": 27, "0": 28, "house": 29,
    "horse": 30, "cat": 31, "dragoon": 32, "lion": 33, "bucket": 34, "hunter": 35, "witch": 36, "glass": 37,
    "sausages": 38, "plate": 39, "guard": 40, "bird": 41,
}  # fmt: skip
CAUSES = {
    "lowest": 1, "low_harlequin": 2, "hussar": 4, "pig": 8, "last_trick": 16,
    "fool": 32, "cat": 64, "dragoon": 128, "guest": 256, "hunter": 512, "inn": 1024, "guard": 2048, "bird": 4096,
    "plate": 8192,
}  # fmt: skip
WORDS = {
    "showdown": 0, "cuckoo": 1, "struck": 2, "redeal": 3, "lowest": 4, "low_harlequin": 5, "hussar": 6, "pig": 7,
    "high": 8, "low": 9, "timeout": 10, "fault": 11, "tricks": 12, "lone_knocker": 13, "no_knocker": 14,
    "skituppslag": 15, "last_trick": 16,
    "stopped": 17, "fool": 18, "cat": 19, "dragoon": 20, "guest": 21, "hunter": 22, "inn": 23, "guard": 24,
    "bird": 25, "plate": 26, "unknown": 27,
}  # fmt: skip
# Each event's type, and then its fields in the order stored. One that is left out has the value after its sign.
EVENTS = {
    "G": "game_started game rules size dealer",
    "$": "staked seats amount",
    "O": "went_out seat causes",
    "Z": "game_ended winner pot net places called_off=False",
    "?": "play_unknown stock=()",
    "N": "move_noted seat move",
    "D": "dealt seats cards",
    "v": "revealed seat card",
    "s": "stood seat forced=None",
    "o": "offered seat forced=None",
    "m": "met seat holder card",
    "w": "swapped seat holder gave got gave_face_up=False got_face_up=False harlequin=None",
    "u": "swap_undone seat holder",
    "x": "struck seat cause",
    "p": "redeal_proposed seat forced=None",
    "a": "redeal_accepted seat forced=None",
    "d": "redeal_declined seat forced=None",
    "f": "redeal_referred seat forced=None",
    "E": "deal_ended ending seats cards",
    "R": "reentry_offered seats prices chance=None",
    "r": "reentered seat forced=None price=0",
    "l": "left seat forced=None",
    "H": "hands_dealt seats hands",
    "c": "card_played seat forced=None card=None crept=False",
    "t": "trick_won seat card",
    "T": "tricks_ended ending winner=None folded=()",
    "-": "checked seat forced=None",
    "F": "folded seat forced=None",
    "K": "knocked seat forced=None",
    "+": "cards_drawn seat cards",
    "S": "skituppslag_shown seat cards",
    "M": "pot_matched seats amount",
    "P": "pot_taken seats amount",
    "!": "lives_lost seat cause count left",
    "j": "turns_skipped seats",
    ".": "turns_stopped",
    "b": "withdrew seat forced=None",
    "i": "insisted seat forced=None",
    "g": "guest_accepted seat forced=None guest=0",
    "n": "guest_declined seat forced=None",
    "=": "tie_drawn seat card",
    "L": "lives_counted lives restored=False",
}


@pytest.mark.parametrize(("key", "code"), CARDS.items())
def test_a_card_in_the_log(key, code):
    text = f'[["v",0,{code}]]'
    packs = {name: game.pack.by_key[key] for name, game in GAMES.items() if key in game.pack.by_key}

    assert {codec.encode([Revealed(0, card)]) for card in packs.values()} == {text}
    assert all(codec.decode(text, pack=GAMES[name].pack)[0].card is card for name, card in packs.items())


@pytest.mark.parametrize(("word", "code"), WORDS.items())
def test_a_word_in_the_log(word, code):
    event, text = WentOut(0, (word,)), f'[["O",0,[{code}]]]'

    assert (codec.encode([event]), codec.decode(text)) == (text, [event])


def test_the_events_and_their_fields():
    def layout(event_type):
        fields = msgspec.structs.fields(event_type)
        names = [field.name if field.required else f"{field.name}={field.default}" for field in fields]
        return " ".join([event_type.__struct_config__.tag, *names])

    assert {code: layout(event_type) for code, event_type in EVENT_TYPES.items()} == EVENTS


def test_the_causes_of_an_exit():
    assert CAUSE_BITS == CAUSES


def test_the_cards_that_a_swap_went_past():
    assert PASSED_BITS == {"house": 1, "horse": 2}
    assert {card for game in RELATIVES.values() for card in game.passed_by} == PASSED_BITS.keys()


def test_cards_and_causes_in_the_rows_that_are_searched(ada):
    ada.upload(*RECORDS, *RELATIVES_RECORDS)
    swaps, exits = (model.objects.unscoped().order_by("-table_id", "-seq") for model in (Swap, Elimination))

    assert list(swaps.values_list("offered", "met")) == [
        (CARDS.get(swap["offered"]), CARDS.get(swap["met"])) for swap in ada.all("swaps/")
    ]
    assert list(exits.values_list("card", "causes")) == [
        (CARDS.get(row["card"]), sum(CAUSES[cause] for cause in row["causes"])) for row in ada.all("eliminations/")
    ]


def test_every_card_and_cause_has_a_code_of_its_own():
    assert len({CARD_CODES[card] for card in CARD_KEYS}) == len(CARD_KEYS)
    assert {cause for game in GAMES.values() for cause in game.causes} == CAUSE_BITS.keys()
