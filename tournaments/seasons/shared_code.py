"""The code that two bots have in common, by copydetect's fingerprints of runs of tokens.

copydetect is imported where it is used, since it brings matplotlib, which would slow every start. The tokens are
Python's own: its filter makes all strings one, and in a bot they are the cards, moves and fields that tell two apart.
"""

import io
import keyword
import tokenize
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.bots.scripts.source import MAIN
from games.bots.scripts.starters import starter
from games.rules.registry import GAMES

# So many tokens in a row are a match: about one line.
RUN = 10
# Of one bot. Its further files count as data, which matches only if it is the same byte for byte.
MOST_CHARACTERS = 128 * 1024
# A bot with fewer runs of its own cannot score 1, since many would write the same line or two.
_FEWEST_RUNS = 20
_MOST_RUNS_OF_DATA = 200
_COLUMNS_AT_ONCE = 20_000
_LAYOUT = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)

Prints = NDArray[np.int64]


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Stretch(NamedTuple):
    text: str
    is_shared: bool


def code_in(files: Mapping[str, bytes]) -> dict[str, str]:
    """The files that are compared as text, the main one first. A policy's one file is such."""
    code, left = {}, MOST_CHARACTERS
    for path in sorted(files, key=lambda each: each != MAIN):
        if (path.endswith(".py") or (len(files) == 1 and path.endswith(".json"))) and len(files[path]) <= left:
            code[path], left = files[path].decode(errors="replace"), left - len(files[path])
    return code


def prints_of(files: Mapping[str, bytes]) -> Prints:
    """Sorted, and without the starters'. They are the same in every process."""
    code = code_in(files)
    found = {each for text in code.values() for each in _runs(_tokens(text))} - _of_starters()
    for path in files.keys() - code.keys():
        digest = int.from_bytes(sha256(files[path]).digest()[:7])
        found.update(range(digest, digest + min(len(files[path]) // RUN, _MOST_RUNS_OF_DATA)))
    return np.array(sorted(found), dtype=np.int64)


def in_common(prints: Sequence[Prints]) -> NDArray[np.float64]:
    """For every two, how many they share. It is one product of matrices, since there may be 20,000 pairs."""
    values, counts = np.unique(np.concatenate([np.empty(0, np.int64), *prints]), return_counts=True)
    repeated, shared = values[counts > 1], np.zeros((len(prints), len(prints)))
    for start in range(0, len(repeated), _COLUMNS_AT_ONCE):
        some = repeated[start : start + _COLUMNS_AT_ONCE]
        has = np.zeros((len(prints), len(some)), np.float32)
        for row, own in zip(has, prints, strict=True):
            within = own[np.searchsorted(own, some[0]) : np.searchsorted(own, some[-1], "right")]
            places = np.searchsorted(some, within)
            row[places[some[places] == within]] = 1
        shared += has @ has.T
    return shared


def score(shared: float, a: Prints, b: Prints) -> float:
    """From 0 to 1. By the geometric mean of their sizes, so that padding a copy hides little of it."""
    return round(float(shared / max((len(a) * len(b)) ** 0.5, _FEWEST_RUNS)), 3)


def marked(text: str, shared: Collection[int]) -> Iterator[Stretch]:
    """The whole text, cut where the runs with these fingerprints begin and end."""
    from copydetect.utils import get_copied_slices  # noqa: PLC0415

    tokens, at = _tokens(text), 0
    starts = [index for run, indexes in _runs(tokens).items() if run in shared for index in indexes]
    for first, after in get_copied_slices(np.array(starts), RUN).T:
        start, end = tokens[first].start, tokens[after - 1].end
        yield from (Stretch(text[at:start], False), Stretch(text[start:end], True))
        at = end
    yield Stretch(text[at:], False)


@cache
def _of_starters() -> frozenset[int]:
    return frozenset(each for game in GAMES for each in _runs(_tokens(starter(game))))


def _runs(tokens: Sequence[Token]) -> dict[int, list[int]]:
    """By fingerprint, the tokens at which it begins."""
    from copydetect.utils import get_document_fingerprints  # noqa: PLC0415

    # Numbers, since the hash of a text differs from process to process.
    numbers = tuple(zlib.crc32(each.text.encode()) for each in tokens)
    runs: dict[int, list[int]] = get_document_fingerprints(numbers, RUN, window_size=1)[1]
    return runs


def _tokens(text: str) -> list[Token]:
    """All names are one, and comments, docstrings, layout and the kind of quotes are left out."""
    lines = io.StringIO(text).readlines()
    starts, tokens, statement = [0, *accumulate(map(len, lines))], list[Token](), list[tokenize.TokenInfo]()

    def end_statement() -> None:
        if any(each.type != tokenize.STRING for each in statement):
            tokens.extend(
                Token(_plain(each), starts[each.start[0] - 1] + each.start[1], starts[each.end[0] - 1] + each.end[1])
                for each in statement
            )
        statement.clear()

    # A file that is never imported need not be Python at all. It counts as far as it can be read.
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for each in tokenize.generate_tokens(io.StringIO(text).readline):
            if each.type == tokenize.NEWLINE:
                end_statement()
            elif each.type not in _LAYOUT:
                statement.append(each)
    end_statement()
    return tokens


def _plain(token: tokenize.TokenInfo) -> str:
    if token.type == tokenize.NAME and not keyword.iskeyword(token.string):
        return "name"
    return token.string.replace("'", '"')
