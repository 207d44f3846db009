import hashlib
import json

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.rules.options import Rules
from games.rules.registry import differences, stored_rules
from games.site.scopes import Reader, Scoped
from games.spaces.models import Space, is_open_to


class RulesetManager(models.Manager["Ruleset"]):
    def of(self, rules: Rules) -> "Ruleset":
        essence = rules.essence
        key = json.dumps([rules.game, differences(rules.game, essence)], sort_keys=True)
        fingerprint = hashlib.sha256(key.encode()).hexdigest()
        own_cards = f" {' '.join(rules.whole_pack.ranks)} " if rules.is_own else None
        fields = {"game": rules.game, "options": essence, "own_cards": own_cards}
        return self.get_or_create(fingerprint=fingerprint, defaults=fields)[0]


class Ruleset(models.Model):
    """The rules really played, whatever the stake and whatever they were called."""

    fingerprint = models.CharField(max_length=64, unique=True)
    game = models.CharField(max_length=30)
    options = models.JSONField()
    own_cards = models.TextField(  # noqa: DJ001 - null for our own games
        null=True, help_text="For search: the keys of a user's game's cards, with a space on each side of each."
    )

    objects = RulesetManager()

    def rules(self, stake: int = 1) -> Rules:
        return stored_rules(self.game, {**self.options, "stake": stake})


class Variant(Scoped):
    """A name for a game and all its options: one of the site's presets, or somebody's house rule."""

    slug = models.CharField(gettext_lazy("slug"), max_length=220, unique=True)
    name = models.CharField(gettext_lazy("name"), max_length=100)
    space = models.ForeignKey(Space, models.PROTECT, related_name="variants", verbose_name=gettext_lazy("owner"))
    used_in = models.ManyToManyField(Space, related_name="+", help_text="The other spaces that play by it.")
    game = models.CharField(gettext_lazy("game"), max_length=30)
    options = models.JSONField(gettext_lazy("options"))
    ruleset = models.ForeignKey(Ruleset, models.PROTECT, related_name="variants")
    created_at = models.DateTimeField(gettext_lazy("created"), auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = gettext_lazy("variant"), gettext_lazy("variants")

    def __str__(self) -> str:
        return self.slug

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        """A class must be able to practise by the house rule that its teacher has set.

        A public space that plays by it makes it public only if that is the site, or a club that its owner is in.
        """
        by_its_owner = Q(space__visibility=Space.Visibility.PUBLIC, space__memberships__user=OuterRef("space__user"))
        where = Q(space__in=[Space.SITE, *reader.spaces]) | by_its_owner
        uses = cls.used_in.through.objects.filter(where, variant=OuterRef("pk"))
        return is_open_to(reader) | Q(Exists(uses))

    @property
    def is_preset(self) -> bool:
        return self.space_id == Space.SITE

    @property
    def label(self) -> str:
        """Its name, in the reader's language if it is a preset."""
        return _(self.name) if self.is_preset else self.name

    @property
    def name_in_a_menu(self) -> str:
        """Two users' house rules may have one name. A slug begins with its owner's."""
        return self.label if self.is_preset else f"{self.name} ({self.slug.rpartition('.')[0]})"

    @property
    def rules(self) -> Rules:
        return stored_rules(self.game, self.options)

    def own_stake(self, reader: Reader) -> int | None:
        """Its stake, if that is all that tells it from a preset or an older variant."""
        if self.is_preset:
            return None
        alike = Variant.objects.visible_to(reader).filter(ruleset=self.ruleset_id)
        oldest = alike.filter(space=Space.SITE).first() or alike.order_by("pk").first() or self
        stake: int = self.options["stake"]
        return None if stake == oldest.options["stake"] else stake
