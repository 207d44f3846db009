"""Made-up records in a few words."""


def deal(cards="", moves="", stock="", field="cards", **marks):
    """Such as `deal("? 3 7", "A:stand B:swap", out=["A"])`. The cards of a hand are joined by commas."""
    held = {
        name: hand.split(",") if field == "hands" else hand for name, hand in zip("ABCDEF", cards.split(), strict=False)
    }
    made = [dict(zip(("player", "move", "card"), each.split(":"), strict=False)) for each in moves.split()]
    return {
        **({field: {name: hand for name, hand in held.items() if hand != "-"}} if held else {}),
        "moves": made,
        "stock": stock.split(),
        **marks,
    }


def game(*deals, variant="no-reentry", players="ABC", **rules):
    return {"variant": variant, "rules": rules, "players": list(players), "deals": list(deals)}


def all_stand(players="ABC"):
    return " ".join(f"{name}:stand" for name in players)
