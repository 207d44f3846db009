"""Making, changing and finding variants."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Length

from games.accounts import permissions
from games.activity import actions, copies
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, translatable
from games.common.text import is_printable
from games.records.reading import FindVariant, NamedRules, find_preset
from games.rules.options import Rules
from games.rules.refusals import InvalidOptionError
from games.rules.registry import DEFAULT_VARIANT
from games.rules.state import RulesT
from games.site import versions
from games.site.scopes import OPERATOR, Reader
from games.spaces import quotas, spaces
from games.spaces.models import Space
from games.spaces.spaces import free_slug, own_slug
from games.variants.models import Ruleset, Variant

_USED_AT_HAND = 200


def preset(slug: str = DEFAULT_VARIANT) -> Variant:
    return Variant.objects.of(Space.SITE).get(slug=slug)


def at_hand(reader: Reader, *, also: int | None = None) -> QuerySet[Variant]:
    """What a form offers: the presets, the reader's house rules, the latest that their clubs took up, and one more."""
    uses = Variant.used_in.through.objects.filter(space__in=reader.spaces)
    used = uses.order_by("-pk").values("variant")[:_USED_AT_HAND]
    variants = Variant.objects.visible_to(reader)
    return variants.filter(Q(space__in=[Space.SITE, *reader.spaces]) | Q(pk__in=used) | Q(pk=also)).order_by("pk")


def find_rules(slug: str) -> Rules | None:
    found = _find(slug, reader=OPERATOR)
    return found.rules if found and not found.doubt else None


def variant_finder(reader: Reader) -> FindVariant:
    """For one file. A variant is named by its slug in any letter case, or by its name."""
    return lru_cache(maxsize=256)(partial(_find, reader=reader))


def _find(name: str, *, reader: Reader) -> NamedRules | None:
    if (built_in := find_preset(name)) or not is_printable(name):
        return built_in
    if exact := Variant.objects.visible_to(reader).filter(slug=name).first():
        return NamedRules(exact.slug, exact.rules)
    # SQLite folds only ASCII, so the case is compared here, among the names of that length.
    wanted = name.casefold()
    alike = Variant.objects.visible_to(reader).alias(slug_length=Length("slug"), name_length=Length("name"))
    variants = list(alike.filter(Q(slug_length=len(name)) | Q(name_length=len(name))).order_by("pk"))
    by_slug = [each for each in variants if each.slug.casefold() == wanted]
    by_name = [each for each in variants if each.name.casefold() == wanted]
    own = [each for each in (by_slug or by_name) if each.space_id in reader.spaces]
    found = own or by_slug or by_name
    if len({each.rules for each in found}) != 1:
        return None
    doubt = _("The variant {name!r} is taken to be {slug}, which is another user's.", name=name, slug=found[0].slug)
    return NamedRules(found[0].slug, found[0].rules, "" if own or by_slug else doubt)


@transaction.atomic
def create_variant(
    *, space: Space, name: str, based_on: Variant, options: Mapping[str, object], slug: str = ""
) -> Variant:
    """`slug` may be given with or without the owner's name before it; by default it is made from `name`."""
    quotas.check_room_for_a_variant(spaces.lock(space))
    variant = Variant(
        space=space,
        name=name,
        slug=own_slug(space, slug.removeprefix(f"{space.handle}.") or name, fallback="variant"),
    )
    if not slug:
        variant.slug = free_slug(variant.slug, Variant)
    _set_rules(variant, based_on.rules, options)
    try:
        with transaction.atomic():
            variant.save()
    except IntegrityError:
        raise InvalidError(
            _("There is a variant {slug!r} already.", slug=variant.slug), code="unique", field="slug"
        ) from None
    return variant


@transaction.atomic
def change_variant(variant: Variant, *, by: User, name: str | None, options: Mapping[str, object]) -> Variant:
    """Its name can always change, since games and links have its slug. Its rules are fixed once it is in use."""
    permissions.check_may_change_variant(by, variant)
    variant = hold(variant)
    before = variant.name, variant.options
    variant.name = name or variant.name
    if with_options(variant.rules, options) != variant.rules:
        _check_is_unplayed(variant)
        _set_rules(variant, variant.rules, options)
    variant.save()
    if (variant.name, variant.options) != before:
        undo = {"variant": variant.pk, "before": before, "now": (variant.name, variant.options)}
        text = translatable("Changed the house rule {name}.", name=variant.name)
        actions.note(variant.space_id, by, "change_variant", text, undo=undo)
    return variant


@transaction.atomic
def delete_variant(variant: Variant, *, by: User) -> None:
    permissions.check_may_change_variant(by, variant)
    _check_is_unplayed(held := hold(variant))
    undo = {"copy": copies.remove([held])}
    text = translatable("Removed the house rule {name}.", name=variant.name)
    actions.note(variant.space_id, by, "remove_variant", text, undo=undo)


def hold(variant: Variant, *, for_use_in: int | None = None) -> Variant:
    """The variant as it now is, kept from changing until this transaction has put it to use.

    The members of the space that it is used in can see it from then on.
    """
    held = Variant.objects.unscoped().select_for_update(no_key=True).filter(pk=variant.pk).first()
    if held is None:
        raise InvalidError(
            _("There is no variant {slug!r} any more.", slug=variant.slug), code="does_not_exist", field="variant"
        )
    if for_use_in is not None and held.space_id not in (for_use_in, Space.SITE):
        held.used_in.add(for_use_in)
    return versions.locked(held)


def is_in_use(variant: Variant) -> bool:
    # Asked of every relation, since tournaments and schedules use variants too and are unknown here.
    return any(
        relation.related_model._base_manager.filter(**{relation.field.name: variant}).exists()
        for relation in Variant._meta.related_objects
    )


def _check_is_unplayed(variant: Variant) -> None:
    if is_in_use(variant):
        raise ConflictError(
            _("This variant has been played or scheduled, so only its name can change. Make one that is based on it."),
            code="variant_played",
        )


def with_options(base: RulesT, options: Mapping[str, object]) -> RulesT:
    """For options that a request gives as `rules`."""
    try:
        return base.changed(options)
    except InvalidOptionError as error:
        raise InvalidError(str(error), code=error.code, field=f"rules.{error.option}") from None


def _set_rules(variant: Variant, base: Rules, options: Mapping[str, object]) -> None:
    rules = with_options(base, options)
    variant.game, variant.options, variant.ruleset = rules.game, rules.options, Ruleset.objects.of(rules)


def variant_with(rules: Rules, *, based_on: Variant, space: Space) -> Variant:
    """A preset or a variant of the owner's that has these rules. One is made if there is none."""
    if rules == based_on.rules:
        return based_on
    alike = Ruleset.objects.of(rules).variants.filter(Q(space=Space.SITE) | Q(space=space)).order_by("pk")
    if found := next((variant for variant in alike if variant.rules == rules), None):
        return found
    before = based_on.rules.every_option
    changes = {name: value for name, value in rules.every_option.items() if value != before[name]}
    said = (
        f"another {option}" if isinstance(value, list) else f"{option} {value}" for option, value in changes.items()
    )
    name = f"{based_on.name} with {', '.join(said)}"
    return create_variant(space=space, name=name[:100], based_on=based_on, options=changes)


def names_of_house_rules(slugs: Iterable[str]) -> dict[str, str]:
    """For those of games that the reader sees. A game shows what its rules are called."""
    return dict(Variant.objects.unscoped().filter(slug__in=slugs).values_list("slug", "name"))
