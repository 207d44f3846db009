"""A script's files, from folders and zips as people make them."""

import stat
import struct
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipInfo

import pytest

from games.bots.networks.bot import NetworkBot
from games.bots.scripts.source import ScriptError
from games.loading import scripts
from games.loading.bots import read_bot
from tests.support.networks import network_file, zipped

TEXT = "# Åsa räknar på bästa draget\nfrom lib.rules import choose\n"
FILES = {"bot.py": TEXT.encode(), "lib/rules.py": b"choose = len\n", "lib/på.bin": b"\r\n\0\xff"}
JUNK = [".DS_Store", "._bot.py", "__pycache__/bot.cpython-312.pyc", ".git/HEAD", "venv/bin/a", "Thumbs.db", "Icon\r"]


def renamed(rename):
    return {rename(path): content for path, content in FILES.items()}


def with_raw_name(name):
    """As programs write it that do not mark it as UTF-8."""
    stand_in = "x" * len(name)
    return zipped(renamed(lambda path: path.replace("på", stand_in))).replace(
        stand_in.encode() + b".bin", name + b".bin"
    )


ZIPS = {
    "plain": zipped(FILES, ZIP_STORED),
    "of a folder": zipped({"my bot/": "", **renamed("my bot/{}".format)}),
    "of a folder in a folder": zipped(renamed("./a/b/{}".format)),
    "from a Mac": zipped({**renamed("a/{}".format), "__MACOSX/a/._bot.py": "", **{f"a/{name}": "" for name in JUNK}}),
    "with backslashes": zipped({"a\\": "", **renamed(lambda path: f"a/{path}".replace("/", "\\"))}),
    "named by a Mac": with_raw_name("pa\u030a".encode()),
    "named by Windows": with_raw_name("på".encode("cp850")),
    **{
        encoding: zipped(FILES | {"bot.py": TEXT.replace("\n", "\r\n").encode(encoding)})
        for encoding in ("utf-8-sig", "utf-16", "cp1252")
    },
}


@pytest.mark.parametrize("how", ZIPS)
def test_every_zip_of_the_same_files_is_the_same_program(how):
    assert scripts.of_uploads([("upload", ZIPS[how])]).files == FILES


def link():
    entry = ZipInfo("data")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def with_field(content, offset, packed):
    """A field of the last entry in the zip's directory is changed."""
    start = content.rindex(b"PK\x01\x02") + offset
    return content[:start] + packed + content[start + len(packed) :]


BAD_ZIPS = {
    "leads out": [zipped(FILES | {name: ""}) for name in ("../a", "a/../../b", "/a", "C:\\a", "..\\a")],
    "'data' is a link": [zipped(FILES | {link(): "bot.py"})],
    "password": [with_field(zipped(FILES), 8, b"\x01")],
    "Deflate": [zipped(FILES, ZIP_BZIP2)],
    "damaged": [b"", zipped(FILES)[:-30], zipped(FILES, ZIP_STORED).replace(b"len", b"max")],
    "4 MiB in all": [zipped(FILES | {"a": bytes(scripts.MOST_BYTES)})],
    "100 files": [zipped(FILES | {str(number): "" for number in range(98)})],
    "200 characters": [zipped(FILES | {"a" * 201: ""})],
    "will not do": [zipped(FILES | {"a\nb": ""})],
    "Two files or folders": [zipped(FILES | {name: ""}) for name in ("Bot.py", "lib")],
    "no files": [zipped({}), zipped({".DS_Store": ""})],
    "needs a bot.py.* This has 'a/bot.py' and 'README'": [zipped({"README": "", "a/bot.py": ""})],
    "big.py: A script may have": [zipped(FILES | {"big.py": "#" * 300_000})],
    "'a.py' is no text": [zipped(FILES | {"a.py": bytes(range(256))})],
}


@pytest.mark.parametrize("words", BAD_ZIPS)
def test_a_bad_zip_is_refused_with_its_cause(words):
    for content in BAD_ZIPS[words]:
        with pytest.raises(ScriptError, match=words):
            scripts.of_uploads([("mine.zip", content)])


def test_a_bomb_that_understates_its_size_is_not_unpacked():
    bomb = with_field(zipped(FILES | {"bomb": bytes(20_000_000)}), 24, struct.pack("<I", 10))
    tracemalloc.start()
    try:
        with pytest.raises(ScriptError, match="damaged"):
            scripts.of_zip(bomb)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_path_is_a_folder_a_zip_or_a_network(tmp_path):
    for name, content in (FILES | dict.fromkeys(JUNK, b"")).items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_bytes(content)
    (tmp_path / "mine.zip").write_bytes(zipped(FILES))
    (tmp_path / "mine.safetensors").write_bytes(network_file())

    assert [read_bot(f"{tmp_path}/{name}").program.files for name in ("mine/", "mine.zip")] == [FILES] * 2
    assert isinstance(read_bot(f"{tmp_path}/mine.safetensors"), NetworkBot)
