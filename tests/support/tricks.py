"""Records of the games of tricks, written short."""

from games.records.parsing import parse_record
from games.records.replaying import replay
from games.records.results import result_of


def deal(hands, moves="", stock=""):
    """`moves` reads "Ada knock, Bo 7", where a card is a card played."""
    made = [each.split() for each in moves.split(",") if each]
    return {
        "hands": {name: cards.split() for name, cards in hands.items()},
        "stock": stock.split(),
        "moves": [
            {
                "player": name,
                **({"move": word} if word in ("knock", "fold", "check") else {"move": "play", "card": word}),
            }
            for name, word in made
        ],
    }


def played(variant, deals, /, players=("Ada", "Bo", "Cia"), **rules):
    return replay(parse_record({"variant": variant, "rules": rules, "players": list(players), "deals": list(deals)}))


def result(variant, deals, /, **rules):
    return result_of(played(variant, deals, **rules))
