"""A script from the files that people keep it in: loose, in a folder, or in a zip."""

import io
import os
import stat
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from games.bots.scripts.source import MAIN, Program, ScriptError, tidy_script
from games.common.language import _, listed
from games.common.limits import MEBIBYTE
from games.common.text import quoted
from games.records.decoding import open_text
from games.records.mistakes import RecordError

MOST_FILES = 100
MOST_BYTES = 4 * MEBIBYTE
LONGEST_PATH = 200
# A zip may also hold files that are left out.
ZIP_BYTES = 8 * MEBIBYTE

_LEFT_OUT = frozenset(["__MACOSX", "__pycache__", "venv", "Thumbs.db", "desktop.ini"])
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_NAMES_SHOWN = 5


class _File(NamedTuple):
    """It is read only when all the sizes have been checked."""

    path: str
    size: int
    read: Callable[[], bytes]


def of_uploads(files: Sequence[tuple[str, bytes]]) -> Program:
    """From names and contents. A file that comes alone is a zip, or else `bot.py` whatever it is called."""
    if len(files) != 1:
        return of_files(files)
    name, content = files[0]
    if name.lower().endswith(".zip") or content.startswith(b"PK\x03\x04"):
        return of_zip(content)
    if len(content) > MOST_BYTES:
        raise too_large()
    return Program.of_text(text_of(name, content))


def of_files(files: Iterable[tuple[str, bytes]]) -> Program:
    return _program(_File(path, len(content), partial(bytes, content)) for path, content in files)


def of_folder(folder: Path) -> Program:
    """Raises OSError if a file cannot be read."""
    return _program(_files_in(folder))


def of_zip(content: bytes) -> Program:
    if len(content) > ZIP_BYTES:
        raise ScriptError(_("A zip may have {most} MiB.", most=ZIP_BYTES // MEBIBYTE), code="max_length")
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            return _program(
                _File(_name_of(entry), entry.file_size, partial(_unzipped, archive, entry))
                for entry in archive.infolist()
                if not entry.filename.endswith(("/", "\\"))
            )
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError):
        raise ScriptError(_("This is no zip file, or it is damaged.")) from None


def with_main(program: Program, text: str) -> Program:
    """The same other files, with this as `bot.py`."""
    files = {**program.files, MAIN: tidy_script(text).encode()}
    _check_total(map(len, files.values()))
    return Program(files)


def text_of(path: str, content: bytes) -> str:
    try:
        with open_text(io.BytesIO(content)) as text:
            return text.read()
    except RecordError:
        raise ScriptError(_("{path} is no text file. Save it as UTF-8.", path=quoted(path))) from None


def too_large() -> ScriptError:
    return ScriptError(_("A bot's files may have {most} MiB in all.", most=MOST_BYTES // MEBIBYTE), code="max_length")


def _program(found: Iterable[_File]) -> Program:
    tidied = (file._replace(path=_tidy_path(file.path)) for file in found)
    files = list(islice((file for file in tidied if not any(map(_is_left_out, file.path.split("/")))), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise ScriptError(_("A bot may have {most} files.", most=MOST_FILES), code="max_length")
    _check_total(file.size for file in files)
    # Zipping a folder puts its name before every path.
    while len({file.path.partition("/")[0] for file in files}) == 1 and all("/" in file.path for file in files):
        files = [file._replace(path=file.path.partition("/")[2]) for file in files]
    _check_paths([file.path for file in files])
    return Program({file.path: _content_of(file) for file in files})


def _tidy_path(path: str) -> str:
    """Some Windows programs write backslashes, and a Mac writes å as two characters."""
    tidy = PurePosixPath(unicodedata.normalize("NFC", path).replace("\\", "/"))
    if len(path) > LONGEST_PATH:
        reason = _("The path {path} is longer than {most} characters.", path=quoted(path), most=LONGEST_PATH)
        raise ScriptError(reason, code="max_length")
    if tidy.is_absolute() or ".." in tidy.parts or str(tidy)[1:3] == ":/":
        raise ScriptError(_("The path {path} leads out of the bot's folder.", path=quoted(path)))
    if not tidy.parts or not all(part.isprintable() or _is_left_out(part) for part in tidy.parts):
        raise ScriptError(_("{path} will not do as the name of a file.", path=quoted(path)))
    return str(tidy)


def _is_left_out(name: str) -> bool:
    """What systems and tools put in a folder. A Mac keeps a folder's icon in a file whose name ends in a return."""
    return name.startswith(".") or name.endswith((".pyc", "Icon\r")) or name in _LEFT_OUT


def _check_total(sizes: Iterable[int]) -> None:
    if sum(sizes) > MOST_BYTES:
        raise too_large()


def _check_paths(paths: Sequence[str]) -> None:
    if not paths:
        raise ScriptError(_("There are no files. A bot needs a bot.py that defines choose(view)."))
    if MAIN not in paths:
        likeliest = sorted(paths, key=lambda path: (not path.lower().endswith(MAIN), not path.endswith(".py"), path))
        reason = _(
            "A bot needs a bot.py that defines choose(view), at the top of its folder. This has {paths}.",
            paths=listed([quoted(path) for path in likeliest[:_NAMES_SHOWN]]),
        )
        raise ScriptError(reason)
    # Whatever the letter case, or the files could not be unpacked on a Mac or on Windows.
    taken = {str(folder).casefold() for path in paths for folder in PurePosixPath(path).parents}
    for path in paths:
        if path.casefold() in taken:
            raise ScriptError(_("Two files or folders have the name {path}.", path=quoted(path)))
        taken.add(path.casefold())


def _content_of(file: _File) -> bytes:
    if not file.path.endswith(".py"):
        return file.read()
    text = text_of(file.path, file.read())
    try:
        return tidy_script(text).encode()
    except ScriptError as error:
        line = error.extra["line"] if file.path == MAIN else None
        raise ScriptError(f"{file.path}: {error}", code=error.code, line=line) from None


def _files_in(folder: Path) -> Iterator[_File]:
    """Links are followed, since the folder is the user's own."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [name for name in folders if not _is_left_out(name)]
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            yield _File(path.relative_to(folder).as_posix(), path.stat().st_size, path.read_bytes)


def _name_of(entry: ZipInfo) -> str:
    """A Mac writes UTF-8 without saying so, and zipfile then reads it as code page 437."""
    if not entry.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _unzipped(archive: ZipFile, entry: ZipInfo) -> bytes:
    path = quoted(_name_of(entry))
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise ScriptError(_("{path} is a link. Put the file itself in the zip.", path=path))
    if entry.flag_bits & _ENCRYPTED:
        raise ScriptError(_("{path} has a password. Zip it without one.", path=path))
    # An entry may understate its size, and only with these methods does zipfile unpack no more than it is asked for.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ScriptError(_("{path} is packed in an unusual way. Zip it with the method Deflate.", path=path))
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)
