from typing import Any

from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import caller
from games.api.routes import results_of, route
from games.api.tables import Wait
from games.live import play, waiting
from games.live.turns import WaitingTurn, waiting_turns


class Turns(APIView):
    permission_classes = (IsAuthenticated,)

    @route("list_turns", results_of(WaitingTurn), query=Wait)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """The choices that wait for your players, the most urgent first. With `wait`, a long poll."""
        user = caller(request)
        play.welcome_back(user)
        waiting.for_turns.wait(user.pk, query["wait"])
        return {"results": waiting_turns(user)}
