"""Every sentence is marked, translated and compiled."""

import ast
import gettext
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from string import Formatter

import msgspec
import polib
import pytest
from django.contrib import admin
from django.utils import translation
from django.utils.functional import Promise

from games.common.language import CATALOGUES, Message, Reason, together, translatable
from games.players.models import Player
from games.rules.registry import GAMES
from games.site import wording
from games.tables.models import Table
from tests.support.service import CHECKOUT

PACKAGES = ("games", "tournaments", "kille_project")
SOURCES = sorted(CATALOGUES.glob("sv/*/*.po"))
# These are the same in every language.
UNTRANSLATED = re.compile(r"Kille|CSV|JSON|Excel|xlsx|Parquet")


def files(pattern):
    """The manual's theme is Sphinx's, and writes JSON."""
    return [path for package in PACKAGES for path in (CHECKOUT / package).rglob(pattern) if "theme" not in path.parts]


def sentences(path):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in polib.pofile(str(path))}


def blanks(text):
    return set(re.findall(r"%\((\w+)\)s", text)) or {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="Finding the sentences needs GNU gettext.")
def test_the_catalogues_have_just_the_sentences_of_the_code(tmp_path):
    for package in PACKAGES:
        shutil.copytree(CHECKOUT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(CHECKOUT / "manage.py", tmp_path)
    environment = {"PATH": str(shutil.which("xgettext")).removesuffix("xgettext"), "KILLE_HOME": str(tmp_path / "home")}
    subprocess.run([sys.executable, "manage.py", "update_catalogues"], cwd=tmp_path, env=environment, check=True)

    for source in SOURCES:
        assert sentences(tmp_path / source.relative_to(CHECKOUT)) ^ sentences(source) == set(), "Run `make messages`."


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_each_sentence_is_translated_with_its_blanks_and_compiled(source):
    entries = polib.pofile(str(source))
    with source.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)

    assert [entry.msgid for entry in entries if not entry.translated()] == []
    for entry in entries:
        key = f"{entry.msgctxt}\x04{entry.msgid}" if entry.msgctxt else entry.msgid
        if entry.msgid_plural:
            assert [compiled.ngettext(key, "", count) for count in (1, 2)] == list(entry.msgstr_plural.values())
        else:
            assert compiled.gettext(key) == entry.msgstr
        if "{" in entry.msgid or "%(" in entry.msgid:
            assert blanks(entry.msgstr or entry.msgstr_plural[1]) == blanks(entry.msgid_plural or entry.msgid)


class Words(HTMLParser):
    """What a reader would see or hear, apart from code."""

    def __init__(self):
        super().__init__()
        self.found, self.in_code = [], 0

    def handle_starttag(self, tag, attrs):
        self.in_code += tag in ("code", "pre", "kbd")
        self.found += [value or "" for name, value in attrs if name in ("aria-label", "title", "alt", "placeholder")]

    def handle_endtag(self, tag):
        self.in_code -= tag in ("code", "pre", "kbd")

    def handle_data(self, data):
        if not self.in_code:
            self.found.append(data)


def test_no_template_has_words_that_are_not_marked():
    unmarked = {}
    for path in files("*.html"):
        text = re.sub(r"{% blocktranslate.*?{% endblocktranslate %}", "", path.read_text(), flags=re.DOTALL)
        text = re.sub(r'<(\w+) lang="\w+">[^<]*</\1>|{% block body_attributes %}[^{]*', "", text)
        words = Words()
        words.feed(re.sub(r"{%.*?%}|{{.*?}}|{#.*?#}", " ", text))
        if left := re.findall(r"[^\W\d_]{2,}", UNTRANSLATED.sub("", " ".join(words.found))):
            unmarked[str(path.relative_to(CHECKOUT))] = left
    assert unmarked == {}


def test_no_sentence_is_marked_inside_an_f_string_where_xgettext_would_miss_it():
    missed = [
        f"{path}:{node.lineno}"
        for path in files("*.py")
        for text in ast.walk(ast.parse(path.read_text()))
        if isinstance(text, ast.JoinedStr)
        for node in ast.walk(text)
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("_", "ngettext", "pgettext", "translatable")
        and isinstance(node.args[0], ast.Constant)
    ]
    assert missed == []


def test_every_field_that_the_admin_shows_is_marked():
    unmarked = [
        (str(field), words)
        for model, page in admin.site._registry.items()
        for field in model._meta.fields
        if model._meta.app_label in PACKAGES and field.name in {*page.list_display, *(page.fields or ())} - {"id"}
        for words in (field.verbose_name, field.help_text, *dict(field.choices or ()).values())
        if not isinstance(words, Promise) and words
    ]
    assert unmarked == []


def test_every_key_and_option_has_words():
    keys = {*Table.Status.values, *Table.Origin.values, *Player.Kind.values}
    for game in GAMES.values():
        keys |= {*game.endings, *game.causes, *map(str, game.moves)}
        for option, values in game.default_rules.listed_values().items():
            assert all("_" not in wording.option_value(option, value) for value in values)
        assert all("_" not in wording.option_name(option) for option in game.default_rules.options)

    assert all("_" not in wording.word_for(key) for key in keys)


def test_a_stored_sentence_is_translated_and_its_values_are_left_alone():
    sentence = translatable("A batch failed {count} times: {why}", count=3, why="The disk is full.")
    stored = msgspec.json.encode(together(sentence, Message("The disk is full.")))

    with translation.override("sv"):
        reason = msgspec.json.decode(stored, type=Reason)
        assert re.fullmatch(r"En .* 3 gånger: The disk is full\. Disken är full\.", str(reason))
        assert reason.english == "A batch failed 3 times: The disk is full. The disk is full."
