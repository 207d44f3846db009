"""Tables for a player, in Markdown. They are read off `expert` by putting it in each situation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from statistics import fmean

from games.analysis.solving import cards_in_words
from games.analysis.trial_deal import GAME, TrialDeal
from games.bots.expert.bot import Expert
from games.bots.runner import generator, take_turn
from games.bots.staged_deal import Layout
from games.rules.card_names import KILLE_PACK
from games.rules.cards import RANKS, Card
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.one_card.moves import ACCEPT, PROPOSE_REDEAL, REFER, STAND, SWAP
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.turns import MOST_PLAYERS_TO_PROPOSE
from games.rules.one_card.views import OneCardView
from games.rules.shuffle import Shuffle

# The first cards dealt and the first moves, that bring a card to a place in the turn order; None if none can.
Scene = Callable[[int, Card], tuple[list[Card], list[Choice]] | None]

_SHORT = {Card.MASK: "M", Card.FLOWERPOT: "F", Card.WREATH: "W"}
_PLAIN = RANKS[: Card.INN.rank]
_UNSEEN = Card.TWELVE
_TABLE_SIZES = (3, 4, 5, 6, 8, 13)
_GAMES = 400
_FEWEST_OFFERS = 20


def tables(rules: OneCardRules, expert: Expert) -> str:
    sections = [
        ("Everybody before you stood. Swap up to:", _thresholds(rules, expert, _all_stood)),
        (
            "Your neighbour took your 12 and the others stood. Swap the card that you got, up to:",
            _thresholds(rules, expert, _given),
        ),
        (
            "The first player swapped, and all since have stood. Swap up to:",
            _thresholds(rules, expert, _poor_card_at_rest),
        ),
        ("With two or three in the deal:", _small_deals(rules, expert)),
    ]
    if rules.most_reentries:
        caption = "What buying back in returns for each counter paid, by the players still in. Buy above 1.02:"
        sections.append((caption, _reentry(rules, expert)))
    return "\n\n".join(f"{caption}\n\n{table}" for caption, table in sections)


def _all_stood(place: int, card: Card) -> tuple[list[Card], list[Choice]]:
    return [*[_UNSEEN] * place, card], [STAND] * place


def _given(place: int, card: Card) -> tuple[list[Card], list[Choice]] | None:
    return ([*[_UNSEEN] * (place - 1), card, Card.TWELVE], [*[STAND] * (place - 1), SWAP]) if place else None


def _poor_card_at_rest(place: int, card: Card) -> tuple[list[Card], list[Choice]] | None:
    return ([*[_UNSEEN] * place, card], [SWAP, *[STAND] * (place - 1)]) if place > 1 else None


def _view(rules: OneCardRules, players: int, cards: Sequence[Card], moves: Sequence[Choice]) -> OneCardView | None:
    trial = TrialDeal.of(rules, players)
    trial.deal(Layout([*cards, *[_UNSEEN] * (players - len(cards))]))
    for move in moves:
        if trial.turn:
            trial.choose(move)
    return trial.view() if trial.turn else None


def _thresholds(rules: OneCardRules, expert: Expert, scene: Scene) -> str:
    def highest(players: int, place: int) -> str:
        views = [_view(rules, players, *setting) for card in _PLAIN if (setting := scene(place, card))]
        swapped = list(takewhile(lambda view: view and expert.gains(view)[view.legal.index(SWAP)] > 0, views))
        if not swapped:
            return "none" if views else ""
        card = _PLAIN[len(swapped) - 1]
        return _SHORT.get(card, card.value)

    places = range(GAME.table_sizes[-1])
    return _markdown(
        ["players \\ your turn", *(str(place + 1) for place in places)],
        (
            [str(players), *(highest(players, place) if place < players else "" for place in places)]
            for players in GAME.table_sizes
        ),
    )


def _small_deals(rules: OneCardRules, expert: Expert) -> str:
    lines: list[tuple[int, str, int, list[Choice], Choice]] = [
        (2, "first, swap", 0, [], SWAP),
        (2, "dealer after a stand, swap", 1, [STAND], SWAP),
    ]
    for players in range(2, MOST_PLAYERS_TO_PROPOSE + 1) if rules.redeal_proposal else ():
        lines += [
            (players, "first, propose a new deal", 0, [], PROPOSE_REDEAL),
            (players, "dealer, accept it", players - 1, [PROPOSE_REDEAL], ACCEPT),
        ]
    if rules.redeal_proposal:
        lines += [
            (3, "dealer, refer it", 2, [PROPOSE_REDEAL], REFER),
            (3, "third, accept it", 1, [PROPOSE_REDEAL, REFER], ACCEPT),
        ]

    def chance(players: int, place: int, card: Card, moves: list[Choice], move: Choice) -> float:
        view = _view(rules, players, [*[_UNSEEN] * place, card], moves)
        return round(expert.chances(view).get(move, 0.0), 2) if view else 0.0

    return _markdown(
        ["players", "as", "with"],
        (
            [
                str(players),
                what,
                cards_in_words({card: chance(players, place, card, moves, move) for card in RANKS}, KILLE_PACK),
            ]
            for players, what, place, moves, move in lines
        ),
    )


def _reentry(rules: OneCardRules, expert: Expert) -> str:
    """The mean over the offers that come up in self-play."""
    returns: defaultdict[tuple[int, int], defaultdict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    rng = generator("strategy")
    for size in _TABLE_SIZES:
        for game in range(_GAMES):
            match = Match.start(rules, size, Shuffle(f"strategy/{game}"))
            while match.turn:
                if match.turn.price and isinstance(view := match.view(), OneCardView):
                    number = view.chances_used or view.reentries[view.seat] + 1
                    returns[size, number][view.players_in].append(expert.worth(view) / match.turn.price)
                take_turn(match, expert, rng)

    still_in = range(2, 1 + max(count for row in returns.values() for count in row))
    rows = [
        [
            str(size),
            ("first", "second", "third")[number - 1],
            *(f"{fmean(row[count]):.2f}" if len(row[count]) >= _FEWEST_OFFERS else "" for count in still_in),
        ]
        for (size, number), row in sorted(returns.items())
    ]
    return _markdown(["seats", "offer", *map(str, still_in)], (row for row in rows if any(row[2:])))


def _markdown(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
