from games.rules.events import Staked
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.state import OneCardState


def test_a_subclass_s_override_is_the_fold_without_being_marked_again():
    class FreeOfCharge(OneCardState):
        def staked(self, event):
            self.waived = event.amount

    usual, free = (kind(OneCardRules(), 3, 2) for kind in (OneCardState, FreeOfCharge))
    for state in (usual, free):
        state.apply([Staked((0, 1, 2), 5)])

    assert (usual.pot, free.pot, free.waived) == (15, 0, 5)
