"""What each field of a view means. The site shows this, and the manual's page is made from it."""

from typing import NamedTuple

from games.common.language import gettext_noop


class Section(NamedTuple):
    """Code is between backticks. Each of the `rows` has the names that it is about, and their meaning."""

    title: str
    text: str
    rows: dict[str, str]


SECTIONS = (
    Section(
        gettext_noop("Every game"),
        gettext_noop(
            "A script gets a dict of plain data. Seats are numbered from 0, and money is in counters. The Kille "
            "pack, lowest first, is `mask`, `flowerpot`, `wreath`, `1` to `12` as text, `inn`, `cavalier`, `pig`,"
            " `hussar`, `cuckoo` and `harlequin`."
        ),
        {
            "game": gettext_noop("`one_card`, `five_card`, `krypkille`, `coucou`, `gnav`, `cuccu` or `hexenspiel`."),
            "seat": gettext_noop("Your seat."),
            "legal": gettext_noop("The answers that you may give: moves, or cards to play with the lowest first."),
            "passive": gettext_noop("The move that is made after a fault. It is the first of `legal`."),
            "order": gettext_noop("The seats in this deal, in turn order, with the dealer last."),
            "pot": gettext_noop("What is in the pot."),
            "paid": gettext_noop("By seat, what each has paid in this game. Its length is the size of the table."),
            "rules": gettext_noop(
                "The table's options, with `stake`. A user's own game has its `pack` here, with the powers."
            ),
            "ranks": gettext_noop(
                "For each card of the game's pack, its rank from 0. The Mask is 0, and the Harlequin 20."
            ),
            "since": gettext_noop(
                "The events that you have seen since you were last asked, beginning with your own choice. In your "
                "first view they begin with the game. They are as in `GET tables/ID/events/?seat=N`, without `seq`, "
                "`deal` and `text`."
            ),
            "random": gettext_noop("A number from 0 up to 1, new for each move."),
        },
    ),
    Section(
        gettext_noop("Games of one card"),
        gettext_noop(
            "The moves are `stand`, `swap` and `propose_redeal` at a turn, `decline`, `accept` and `refer` after "
            "a proposal, and `leave` and `reenter` after going out."
        ),
        {
            "card rank": gettext_noop(
                "The card that you hold now, and its rank. Both are null if you sat this deal out."
            ),
            "low_harlequin": gettext_noop(
                "Whether you hold a Harlequin that counts as the lowest card. Its `rank` is still 20."
            ),
            "dealt": gettext_noop("The card that you were dealt."),
            "history": gettext_noop("This deal's events so far, as you saw them. See below."),
            "price": gettext_noop("What it costs to re-enter, or null if that is not the question."),
            "offers": gettext_noop(
                "A seat and its price, for each that has still to answer an offer of re-entry. You are the first."
            ),
            "players_in": gettext_noop("How many players are still in the game."),
            "still_in": gettext_noop("The seats that are still in the game, from the dealer's left."),
            "reentries": gettext_noop("By seat, how often each has re-entered."),
            "chances_used": gettext_noop("Under `reentry: twice`, how many of the table's two chances have come."),
            "proposals_accepted": gettext_noop(
                "How many proposals of a new deal have been accepted since a deal was last played out."
            ),
        },
    ),
    Section(
        gettext_noop("A deal's events"),
        gettext_noop(
            "Each event of `history` has a `type`, which is listed here, and a `seat`. A choice also has "
            "`forced`, which is null unless it was made for the player. A card that you did not see is null, and "
            "a `holder` of null is the stock."
        ),
        {
            "stood": gettext_noop("It kept its card."),
            "offered": gettext_noop("It chose to swap. The next events say what came of that."),
            "met": gettext_noop("It was shown a `card` with a power, by `holder`."),
            "swapped": gettext_noop(
                "It swapped with `holder`: see `gave`, `got`, `gave_face_up` and `got_face_up`. `harlequin` is `high`"
                " or `low` if one arrived."
            ),
            "swap_undone": gettext_noop("Its swap with `holder` was undone."),
            "struck": gettext_noop("The Hussar or the Pig struck it, as `cause` says."),
            "revealed": gettext_noop("It had to show its `card`, such as a Harlequin that was dealt to one of two."),
            "redeal_proposed redeal_accepted redeal_declined redeal_referred": gettext_noop(
                "It proposed a new deal, or answered so."
            ),
        },
    ),
    Section(
        gettext_noop("The relatives"),
        gettext_noop(
            "The view has every field of one-card Kille's, so one script can play all five games. `low_harlequin`"
            " is always false. In Cuccù an asker who meets the Inn may `withdraw` or `insist`, and the innkeeper "
            "may `accept` or `decline`. In Hexenspiel `legal` is only `stand` when you hold a matador."
        ),
        {
            "lives": gettext_noop("By seat, how many lives each has."),
            "unscathed": gettext_noop("The seats that have lost no life in this game."),
        },
    ),
    Section(
        gettext_noop("The relatives' events"),
        gettext_noop("In these games `history` may also have the following."),
        {
            "lives_lost": gettext_noop("`seat` lost `count` lives by a `cause`, and has `left`."),
            "turns_skipped": gettext_noop("The Dragoon took the turns of `seats`."),
            "turns_stopped": gettext_noop("A card ended all the turns."),
            "withdrew insisted": gettext_noop("`seat` answered so at the Inn."),
            "guest_accepted guest_declined": gettext_noop(
                "The innkeeper, `seat`, answered so. One who was accepted is `guest`."
            ),
        },
    ),
    Section(
        gettext_noop("Games of tricks"),
        gettext_noop("To play a card, return it. The other moves of Femkortskille are `check`, `fold` and `knock`."),
        {
            "hand": gettext_noop("Your cards, the lowest first."),
            "trick": gettext_noop(
                "The trick on the table: a `seat` and a `card` for each play. It is empty when you lead."
            ),
            "tricks": gettext_noop("This deal's earlier tricks, in the same form."),
            "knockers": gettext_noop("Femkortskille: the seats that have knocked."),
            "to_bid": gettext_noop(
                "Femkortskille: the seats that have still to knock or fold, in order. It is empty once play has begun."
            ),
            "deal taken": gettext_noop(
                "Femkortskille: the deal's number from 1, and by seat what each has taken from the pot in this game."
            ),
            "to_beat": gettext_noop("Krypkille: the card to match or beat, or null when you lead."),
        },
    ),
)


def as_markdown() -> str:
    lines = []
    for title, text, rows in SECTIONS:
        lines += [f"## {title}", "", text, "", "| name | meaning |", "|---|---|"]
        lines += [f"| {', '.join(f'`{name}`' for name in names.split())} | {rows[names]} |" for names in rows]
        lines.append("")
    return "\n".join(lines).rstrip()
