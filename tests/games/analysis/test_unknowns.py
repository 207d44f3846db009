"""What a `?` can have been. All the deals are made up."""

from games.analysis.unknowns.deducing import deduce
from games.exports.exports import whole_record
from games.imports.contents import Content
from games.rules.cards import RANKS
from tests.support.files import replays
from tests.support.made_up import all_stand, deal, game

NUMBERS = [str(number) for number in range(1, 13)]


def deduced(content, **options):
    (replay,) = replays(content)
    record = whole_record(replay.events, replay.record.players, replay.record.heading, Content.of(replay).unplayed)
    return deduce(record, replay.events, **options)


def answers(content, **options):
    """For a game that is settled in full."""
    found = deduced(content, **options)
    assert (found.cut_short, found.contradictory) == ([], [])
    return {(each.deal, each.kind, each.player): [*each.moves, *each.cards] for each in found.results}


def test_one_who_goes_out_alone_beside_a_flowerpot_held_the_mask():
    assert answers(game(deal("? flowerpot 7", all_stand(), out=["A"]))) == {(1, "dealt", "A"): ["mask"]}


def test_so_they_did_at_a_large_table_where_no_other_card_was_seen():
    found = answers(game(deal("? flowerpot ? ? ? ?", all_stand("ABCDEF"), out=["A"]), players="ABCDEF"))

    assert found[1, "dealt", "A"] == ["mask"]
    assert found[1, "dealt", "F"] == list(RANKS[1:])


def test_and_where_the_play_is_unknown_even_if_the_search_is_cut_short():
    record = game(deal("? flowerpot ? ? ? ?", field="shown", out=["A"]), players="ABCDEF")

    found = deduced(record, steps=5000)

    shown = {each.player: each for each in found.results if each.kind == "shown"}
    assert (shown["A"].cards, found.cut_short) == (["mask"], [1])


def test_a_card_of_which_the_pack_has_no_more_is_ruled_out():
    (only,) = deduced(game(deal("3 3 ?", f"{all_stand('AB')} C:swap", "9"))).results

    assert (only.player, only.ruled_out, only.complete) == ("C", ["3"], True)


def test_a_move_follows_from_who_went_out():
    found = answers(game(deal("3 8 9", "A:? B:stand C:stand", out=["B"])))

    assert found[1, "move", "A"] == ["swap"]


def test_a_move_may_never_have_been_made():
    found = answers(game(deal("3 cuckoo 9", "A:? B:? C:?", out=["A"])))

    assert found[1, "move", "B"] == ["stand", "swap", "no_turn"]


def test_one_who_had_a_turn_was_not_asked_for_the_cuckoo():
    found = answers(game(deal("3 cuckoo 9", "A:? B:stand C:stand", out=["A"])))

    assert found[1, "move", "A"] == ["stand"]


def test_a_card_from_the_stock_follows_from_its_cause_and_names_who_drew_it():
    found = answers(game(deal("5 8 3", f"{all_stand('AB')} C:swap", "?", out=["C"], causes={"C": ["hussar"]})))

    assert "hussar" in found[1, "stock", "C"]
    assert not {*NUMBERS, "pig", "cuckoo"} & set(found[1, "stock", "C"])


def test_a_harlequin_listed_beside_the_cards_shown_may_have_been_given_to_the_stock():
    found = answers(game(deal("5 8 3", "A:stand B:stand C:?", "harlequin", field="shown", out=["C"])))

    assert found[1, "dealt", "C"] == ["harlequin"]


def test_the_players_of_the_next_deal_tell_who_went_out():
    first = deal("? flowerpot 7 9", all_stand("ABCD"))
    second = deal("- 3 ? 5", all_stand("CDB"))
    third = deal("- 4 - 6", all_stand("DB"))

    found = answers(game(first, second, third, players="ABCD"))

    assert found == {(1, "dealt", "A"): ["mask"], (2, "dealt", "C"): ["mask", "flowerpot", "wreath", "1", "2"]}


def test_so_does_a_re_entry():
    record = game(deal("? flowerpot 7", f"{all_stand()} A:reenter"), deal("3 4 5", all_stand("BCA")), variant="classic")

    assert answers(record) == {(1, "dealt", "A"): ["mask"]}


def test_and_the_lives_left_two_deals_later():
    deals = (
        deal("? 2 9", all_stand()),
        deal("5 4 9", all_stand("BCA")),
        deal("5 6 3", all_stand("CAB"), lives={"A": 2, "B": 2}),
    )

    assert answers(game(*deals, variant="coucou")) == {(1, "dealt", "A"): ["ace"]}


def test_an_unplayed_deal_that_nothing_fits_is_named_and_tells_nothing():
    found = deduced(
        game(deal("? flowerpot 7", all_stand()), deal("3 4 5", all_stand("BCA")), deal("? 4 4", all_stand()))
    )

    assert (found.contradictory, found.cut_short) == ([2], [3])
    assert [each.ruled_out for each in found.results] == [[], ["4"]]


def test_a_hand_holds_what_was_played_from_it_and_no_card_that_had_to_head_the_trick():
    plays = "A:play:9 B:play:2 A:play:10 B:play:3 A:play:11 B:play:4 A:play:12 B:play:5 A:play:inn B:?"
    hands = deal("9,10,11 2,3,? ?,?,9", f"A:knock B:knock C:fold {plays}", "12 inn 4 5", "hands", winner="A", out=["B"])

    found = answers(game(hands, variant="femkortskille"))

    assert found[1, "dealt", "B"] == found[1, "move", "B"] == list(RANKS[: RANKS.index("9")])
    assert set(RANKS) - set(found[1, "dealt", "C"]) == {"9"}


def test_what_is_cut_short_says_so_and_leaves_out_nothing_possible():
    record = game(
        deal("? ? 7 9", "A:swap B:? C:stand D:stand", out=["C"]), deal("? 3 - 5", all_stand("BDA")), players="ABCD"
    )
    whole, short = deduced(record), deduced(record, steps=400)

    assert (whole.cut_short, short.cut_short[0], short.contradictory) == ([], 1, [])
    for exact, bounded in zip(whole.results, short.results, strict=True):
        assert {*exact.cards, *exact.moves} <= {*bounded.cards, *bounded.moves}
        assert bounded == exact or not bounded.complete
