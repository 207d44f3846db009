from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from games.activity import actions
from games.activity.models import Action
from games.activity.replies import ActionInfo, action_infos
from games.site.api.routes import IdViewSet, detail, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import Paged, paging
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.spaces import spaces
from games.spaces.fields import ClubSlug


class ActivityFilter(Paged):
    club = ClubSlug(required=False, help_text="For an organiser: the club's log, and not your own.")


class Activity(IdViewSet):
    permission_classes = (IsAuthenticated,)

    @route("list_activity", page_of_type(ActionInfo), query=ActivityFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Who did what in your own space or a club, the newest first.

        A club's log is for its organisers.
        """
        space = spaces.space_for(caller(request), query.get("club"))
        page = page_of(Action.objects.of(space).select_related("user", "member"), **paging(query))
        return paged(request, page, action_infos(page.rows))

    @heavy(lambda _: helpers.for_writing)
    @route("undo_action", ActionInfo)
    @detail("post")
    def undo(self, request: Request, id: str) -> ActionInfo:
        """Undo an action, within 30 days.

        - An import's games go, with the people whom it made and who have no other games. Its corrections are taken
          back.
        - A corrected game gets back what it said before, as a new revision.
        - A removed game, player, house rule, season or member comes back at the same address.
        - A merged person comes back with their own games, and those that were imported under their name since.
        - A name, role or setting gets its earlier value.

        If a later change stands in the way, the reply is a 409, `later_changes`, that names it. Undo that one first.

        These cannot be undone: anonymity, moving games into a club, a seating plan, ending a season of bots, and
        deleting a tournament, schedule, experiment, account or club.
        """
        action = get_object_or_404(Action.objects.visible_to(reader_of(request)), pk=id)
        return action_infos([actions.undo(action, by=caller(request))])[0]
