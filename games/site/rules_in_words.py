"""The rules of a game with lives in sentences, written from its definition."""

from collections.abc import Iterator

from games.common.language import _, either, ngettext
from games.rules.cards import PackCard
from games.rules.options import Rules
from games.rules.registry import game_of
from games.rules.relatives.cards import Power
from games.rules.relatives.options import RelativeRules


def about_cards(rules: Rules) -> list[tuple[PackCard, str]]:
    """Each card that has a power or a rule of its own, from the lowest."""
    if not isinstance(rules, RelativeRules):
        return []
    said = ((card, " ".join(_about_card(rules, card))) for card in dict.fromkeys(rules.pack.cards))
    return [(card, text) for card, text in said if text]


def _about_card(rules: RelativeRules, card: PackCard) -> Iterator[str]:
    if card in rules.announced:
        yield _("It is turned face up when it is dealt.")
    if card in rules.never_offered:
        yield _("Its holder can only stand.")
    if card in rules.powers:
        yield from _about_power(rules, rules.powers[card])
    if card is rules.fool:
        yield _("At the showdown it loses a life, and so does the lowest other card.")
    if card is rules.fool and rules.pack.copies[card] > 1:
        if rules.two_fools == "lose":
            yield _("If several are held, each loses a life, and no other card does.")
        else:
            yield _("If several are held, they rank above the other cards instead.")
    if card in rules.never_lose:
        yield _("It never loses at the showdown.")


def _about_power(rules: RelativeRules, power: Power) -> Iterator[str]:
    def called(key: str) -> str:
        return rules.pack.a_card(rules.pack.by_key[key])

    if power.passes:
        yield _("It sends the asker on to the next player.")
    elif power.shelters:
        yield _(
            "The asker may withdraw or insist. Its holder then declines the guest, and they swap, or accepts, and "
            "will lose the life if that guest loses with {card}.",
            card=called(power.shelters),
        )
    else:
        yield _("It refuses the swap.")
    if power.costs:
        yield ngettext("The asker loses {count} life.", "The asker loses {count} lives.", power.costs)
    if power.hurt_by:
        yield _("If the asker offers {card}, that is shown, and the holder loses a life.", card=called(power.hurt_by))
    if power.undoes == "all":
        yield _("Everybody gets back the card that they were dealt.")
    elif power.undoes:
        yield _("The offered card goes back, swap by swap, to the player it was dealt to.")
    if power.stops:
        yield _("There are no more turns.")
    elif power.skips:
        yield _("Its holder has no turn, and nor has anybody who was passed.")


def course_of_a_game(rules: RelativeRules) -> list[str]:
    """A paragraph for each step."""
    return [" ".join(step(rules)) for step in (_beginning, _turns, _showdown, _end)]


def _beginning(rules: RelativeRules) -> Iterator[str]:
    yield _("It is for 2 to {most} players.", most=game_of(rules).table_sizes[-1])
    yield ngettext("Each pays a stake of {count:,} counter.", "Each pays a stake of {count:,} counters.", rules.stake)
    yield ngettext("Each begins with {count} life.", "Each begins with {count} lives.", rules.lives)
    yield _("Everybody is dealt one card, face down. The rest of the pack is the stock.")


def _turns(rules: RelativeRules) -> Iterator[str]:
    yield _("From the dealer’s left, each stands or swaps with the next player. The dealer swaps with the stock.")
    if rules.dealers_draws > 1:
        yield _("A dealer who has drawn may draw again, up to {count} times in all.", count=rules.dealers_draws)
    if not rules.powers:
        return
    yield _("A card with a power is shown when it is asked for, and stays face up.")
    if passing := [rules.pack.a_card(card) for card, power in rules.powers.items() if power.passes]:
        yield _("An asker whom {cards} sends past the dealer goes to the stock.", cards=either(passing))
    if not rules.stock_acts:
        yield _("A card from the stock is simply taken, whatever it is.")
    elif rules.inn:
        yield _(
            "A card from the stock has its power too, but {card} then only refuses.", card=rules.pack.a_card(rules.inn)
        )
    else:
        yield _("A card from the stock has its power too.")
    if rules.most_lost_in_play:
        yield _("A life that is lost in play is lost at once, and a player with none left has no turn.")


def _showdown(rules: RelativeRules) -> Iterator[str]:
    yield _("Then all cards are shown, and whoever holds the lowest loses a life.")
    if rules.most_lost_in_play and not rules.compares_lifeless:
        yield _("The cards of players with no life left are not compared.")
    if rules.draws_for_ties:
        yield _("Those who share the lowest card turn up cards from the stock until one has the lowest alone.")
    if rules.ties == "all":
        yield _("All who are left sharing the lowest card lose a life.")
    else:
        yield _("Of those who are left sharing the lowest card, only the earliest in the turn order loses.")


def _end(rules: RelativeRules) -> Iterator[str]:
    yield _("Those with no life left go out, and the deal passes to the left. The last with a life takes the pot.")
    if rules.all_come_back:
        yield _("If nobody has a life left, everybody at the table comes back with all their lives, free.")
    else:
        yield _("If a deal would put out everybody in it, they all get back the lives that they began it with.")
    if rules.most_reentries:
        yield _(
            "While somebody has lost no life, a player who goes out may buy back in. The first exit is priced "
            "at one stake, and each later one at twice the one before."
        )
