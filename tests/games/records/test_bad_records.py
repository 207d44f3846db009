import json

import pytest

from tests.support.files import SHEET_RECORD, mistakes

GAME = json.dumps(SHEET_RECORD, ensure_ascii=False)
BO_SWAPS = '{"player": "Bo", "move": "swap"}'
LAST_MOVE = '{"player": "Cia", "move": "stand"}]}]'


def placed(content):
    return [(mistake.code, mistake.deal, mistake.move, mistake.player) for mistake in mistakes(content)]


@pytest.mark.parametrize(
    ("old", "new", "expected", "rule"),
    [
        (BO_SWAPS, BO_SWAPS.replace("swap", "reenter"), ("illegal_move", 1, 2, "Bo"), "only after a deal"),
        (BO_SWAPS, BO_SWAPS.replace("Bo", "Dag"), ("out_of_turn", 1, 2, "Dag"), "Bo must choose stand or swap"),
        (BO_SWAPS, BO_SWAPS.replace("Bo", "Bob"), ("unknown_player", 1, 2, "Bob"), "did you mean 'Bo'"),
        (BO_SWAPS, BO_SWAPS.replace("swap", "swop"), ("unknown_move", 1, 2, "Bo"), "did you mean 'swap'"),
        ('"hussar"', '"ace"', ("unknown_card", 2, None, "Cia"), "'ace' is no card"),
        ('"hussar"', "7.5", ("unknown_card", 2, None, "Cia"), "7.5 is no card"),
        ('"hussar"', "true", ("unknown_card", 2, None, "Cia"), "true is no card"),
        ('"8", "Cia": "pig"', '"3", "Cia": "3"', ("third_copy", 1, None, "Cia"), "only two of each"),
        ('"inn", "7"', '"inn"', ("too_few_stock_cards", 1, 4, "Dag"), "card 2 is drawn"),
        ('"inn", "7"', '"inn", "7", "8"', ("too_many_stock_cards", 1, None, "Dag"), "the moves draw 2"),
        (LAST_MOVE, f"{LAST_MOVE[:-3]}, {BO_SWAPS}]}}]", ("game_over", 3, 4, "Bo"), "the game is over"),
        (LAST_MOVE, f'{LAST_MOVE[:-1]}, {{"cards": {{}}}}]', ("game_over", 4, None, None), "over after deal 3"),
        (', {"player": "Åsa", "move": "reenter"}', "", ("missing_move", 1, None, "Åsa"), "leave or reenter"),
        ('"Dag": "12", ', "", ("missing_card", 2, None, "Dag"), "no card"),
        ('"Cia": "9"', '"Cia": "9", "Bo": "1"', ("player_is_out", 3, None, "Bo"), "gets no card"),
        ('"stock": []', '"out": ["Dag"]', ("wrong_exits", 2, None, "Bo"), "the rules put out Bo"),
        ('"title"', '"rules": {"ante": "\\ud800"}, "title"', ("invalid_json", None, None, None), "not JSON"),
        ('"title"', '"titel"', ("unknown_field", None, None, None), "did you mean 'title'"),
        ("2026-03-06", "03/06/2026", ("ambiguous_date", None, None, None), "the day or the month"),
    ],
)
def test_a_bad_record_is_refused_with_the_deal_the_move_and_the_rule(old, new, expected, rule):
    record = GAME.replace(old, new, 1)

    assert placed(record) == [expected]
    assert rule in mistakes(record)[0].reason


def test_a_fourth_proposal_in_a_row_is_refused():
    thrown_in = {
        "cards": {"Ada": "1", "Bo": "2", "Cia": "3"},
        "moves": [{"player": "Ada", "move": "propose_redeal"}, {"player": "Cia", "move": "accept"}],
    }
    record = {"variant": "oberg-1967", "players": ["Ada", "Bo", "Cia"], "deals": [thrown_in] * 4}

    assert placed(record) == [("illegal_move", 4, 1, "Ada")]
    assert "after three accepted proposals" in mistakes(record)[0].reason


def test_a_third_copy_is_found_in_a_deal_that_play_does_not_reach():
    record = GAME.replace('"inn", "7"', '"inn"').replace('"mask"', '"9"').replace('"harlequin"', '"9"')

    assert placed(record) == [("too_few_stock_cards", 1, 4, "Dag"), ("third_copy", 3, None, "Cia")]
