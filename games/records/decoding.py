"""From a file's bytes to its text, in whichever encoding it was saved."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from games.records.faults import refusal

SAVE_AS = "save the scoresheet as .xlsx or CSV"

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}
_OTHER_FORMATS = {
    (b"\xd0\xcf\x11\xe0",): f"an old Office file (.xls, .doc) or a workbook with a password; {SAVE_AS}, with none",
    (b"%PDF-",): f"a PDF; {SAVE_AS}",
    (b"{\\rtf",): f"an RTF document; {SAVE_AS}",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html", b"<table"): f"a web page or XML; {SAVE_AS}",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): f"a picture; type it in, and {SAVE_AS}",
    (b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd"): "compressed; unpack it first",
}
_SAMPLE_BYTES = 512


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    byte = error.object[error.start : error.start + 1]
    # The five bytes that it leaves undefined become control characters, which no name may hold.
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


# Falling back byte by byte takes one pass, and one line from another source does not garble the rest.
_OR_WINDOWS_1252 = "kille.windows_1252"
codecs.register_error(_OR_WINDOWS_1252, _as_windows_1252)


def first_bytes(file: BinaryIO) -> bytes:
    file.seek(0)
    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    return sample


@contextmanager
def open_text(file: BinaryIO) -> Iterator[TextIO]:
    """The file as text in which every line ends in a line feed. The file stays open."""
    encoding = _encoding(first_bytes(file))
    text = io.TextIOWrapper(file, encoding, _OR_WINDOWS_1252 if encoding == "utf-8-sig" else "strict")
    try:
        yield text
    except UnicodeDecodeError:
        raise refusal(
            "invalid_encoding", f"the file begins as {encoding.upper()} and is damaged or cut short"
        ) from None
    finally:
        if not file.closed:
            text.detach()


def _encoding(sample: bytes) -> str:
    for signatures, what in _OTHER_FORMATS.items():
        if sample.startswith(signatures):
            raise refusal("unsupported_file", f"the file is {what}")
    for marks, encoding in _MARKS.items():
        if sample.startswith(marks):
            return encoding
    # Without a mark, UTF-16 shows in the empty half of each Latin letter.
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8-sig"
