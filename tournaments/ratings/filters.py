from rest_framework import serializers

from games.rules.registry import GAMES
from games.site.inputs import Day, Input
from games.variants.fields import VariantSlug


class ClubRatingsFilter(Input):
    variant = VariantSlug(required=False, help_text="Only the games by this variant's rules.")
    game = serializers.ChoiceField(list(GAMES), required=False, help_text="Only this kind of game.")
    since = Day(required=False, help_text="The first day.")
    until = Day(required=False, help_text="The last day.")
