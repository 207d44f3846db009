"""The bodies that make and change a player, as JSON or as a form with files."""

from collections.abc import Mapping
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser

from games.bots.networks.network import Network
from games.bots.policy import Policy, PolicyError, parse_policy
from games.bots.scripts.limits import SCRIPT_BYTES
from games.bots.scripts.source import Program
from games.common import limits
from games.common.errors import InvalidError, TooLargeError
from games.common.language import _
from games.common.limits import MEBIBYTE
from games.loading import scripts
from games.players.bots import version_of
from games.players.files import program_of
from games.players.models import Player
from games.players.uploads import Source
from games.records.record import LONGEST_NAME
from games.rules.registry import GAMES
from games.site.inputs import CountedList, Input, Text
from games.site.scopes import Reader
from games.site.serving.heavy import is_too_large
from games.spaces.fields import ClubSlug

_SOURCES = ("policy", "script", "files", "network")
_LISTS = ("games", "aliases", "files")


class UploadParser(MultiPartParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        if parser_context and is_too_large(parser_context["request"]):
            raise TooLargeError(scripts.too_large().reason, code="too_large")
        return super().parse(stream, media_type, parser_context)


def content_of(upload: "UploadedFile[bytes]") -> bytes:
    """Of a file that is too large for any bot, only enough to be refused."""
    return bytes(upload.read(scripts.ZIP_BYTES + 1))


def program_in(uploads: "list[UploadedFile[bytes]]") -> Program:
    if sum(upload.size or 0 for upload in uploads) > limits.UPLOAD_BYTES:
        raise scripts.too_large()
    return scripts.of_uploads([(upload.name or "", content_of(upload)) for upload in uploads])


@extend_schema_field(Policy)  # type: ignore[arg-type]
class PolicyField(serializers.Field[Policy, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Policy:
        try:
            return parse_policy(data)
        except PolicyError as error:
            raise serializers.ValidationError(str(error), "invalid_policy") from None


class ScriptField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        is_a_file = isinstance(data, UploadedFile)
        return scripts.text_of(data.name, content_of(data)) if is_a_file else super().to_internal_value(data)


@extend_schema_field(
    {"oneOf": [{"type": "object", "additionalProperties": {"type": "string"}}, {"type": "string", "format": "binary"}]}
)
class FilesField(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Any:
        are_texts = isinstance(data, dict) and all(isinstance(text, str) for text in data.values())
        if are_texts or (isinstance(data, list) and all(isinstance(each, UploadedFile) for each in data)):
            return data
        raise serializers.ValidationError(
            _("Give each file's text by its path, or send a zip as a file in multipart/form-data."), "invalid"
        )


class BotInput(Input):
    script = ScriptField(
        required=False,
        trim_whitespace=False,
        help_text=f"Python text that defines `choose(view)`, of at most {SCRIPT_BYTES // 1024} KiB. "
        "It is the bot's `bot.py`, and any other files stay.",
    )
    files = FilesField(
        required=False,
        help_text="All of a script's files, with `bot.py`: in JSON each text by its path, and in a form a zip or the "
        f"files themselves. At most {scripts.MOST_FILES} files and {scripts.MOST_BYTES // MEBIBYTE} MiB.",
    )
    network = serializers.FileField(required=False, help_text="A .safetensors file, in a form.")
    private = serializers.BooleanField(
        required=False, help_text="Only you may see, seat, enter or analyse a private bot. A new bot is private."
    )
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="Of a remote bot. Ratings keep versions apart."
    )
    games = CountedList(
        child=serializers.ChoiceField(list(GAMES)),
        allow_empty=False,
        required=False,
        help_text="The games that a script or remote bot plays; by default all.",
    )

    @classmethod
    def parse(cls, data: Any, reader: Reader) -> dict[str, Any]:
        """A form gives a list by repeating the field."""
        if isinstance(data, QueryDict):
            data = {name: values if name in _LISTS or len(values) > 1 else values[0] for name, values in data.lists()}
        return super().parse(data, reader)


class NewPlayer(BotInput):
    name = Text(max_length=LONGEST_NAME, help_text="The slug is made from it.")
    kind = serializers.ChoiceField(
        ["person", "policy", "remote", "script", "network"],
        required=False,
        help_text="By default `policy`, `script` or `network` if one is given, or else `person`.",
    )
    # A help text would wrap its reference in `allOf`, and so change the clients that are generated.
    policy = PolicyField(required=False)
    club = ClubSlug(required=False, help_text="For an organiser: add this person to the club's roster.")


class PlayerChange(BotInput):
    name = Text(max_length=LONGEST_NAME, required=False, help_text="The slug stays as it is.")
    kind = serializers.ChoiceField(
        ["person", "remote"], required=False, help_text="Offer a player as a remote bot, or stop doing so."
    )
    policy = PolicyField(required=False, help_text="Makes a new version.")
    aliases = CountedList(
        child=Text(max_length=LONGEST_NAME),
        max_length=limits.ALIASES_A_PLAYER,
        required=False,
        help_text="All the other names that mean this person in an import.",
    )
    anonymous = serializers.BooleanField(
        required=False, help_text="Takes away the name, the slug, the aliases and any link to a member, for good."
    )


def source_field(body: Mapping[str, Any]) -> str | None:
    given = [name for name in _SOURCES if name in body]
    if len(given) > 1:
        raise InvalidError(
            _("Give only one of `policy`, `script`, `files` and `network`."), code="invalid", field=given[1]
        )
    return given[0] if given else None


def take_source(body: dict[str, Any], player: Player | None = None) -> Source | None:
    """Out of a parsed body, which is for a new player or for this one."""
    if (field := source_field(body)) is None:
        return None
    given = body.pop(field)
    if isinstance(given, Policy):
        return given
    if field == "network":
        return Network(content_of(given))
    if isinstance(given, dict):
        return scripts.of_files((path, text.encode()) for path, text in given.items())
    if field == "files":
        return program_in(given)
    if player and player.kind == Player.Kind.SCRIPT:
        return scripts.with_main(program_of(version_of(player)), given)
    return Program.of_text(given)
