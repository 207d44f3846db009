from datetime import date

import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from games.common import edtf
from games.records.date_spellings import AmbiguousDateError, DateError
from games.records.vague_dates import read_any_date
from games.site.dates import in_words
from tests.support.files import SHEET, SHEET_RECORD, mistakes, records, warnings

# By its EDTF, a date's words on an English page, and other ways to write it.
SPELLINGS = {
    "1850~": ["c. 1850", "c1850", "ca 1850", "Ca. 1850", "circa 1850", "omkring år 1850", "c:a 1850", "[ca 1850]"],
    "1850?": ["1850?", "1850 (?)", "probably 1850", "troligen 1850"],
    "1850%": ["c. 1850?", "kanske omkring 1850"],
    "1850-03-06~": ["c. 6 March 1850", "omkring den 6 mars 1850"],
    "1900~": ["c. 1900", "sekelskiftet 1900"],
    "185X": ["1850s", "the 1850's", "1850-talet", "på 1850-talet", "185x"],
    "185X~": ["c. 1850s"],
    "[184X,185X]": ["1840s or 1850s", "1840- eller 1850-talet"],
    "1860/..": ["after 1859", "1860–", "1860-"],
    "18XX": ["19th century", "1800-talet", "the nineteenth century", "19th c."],
    "17XX/18XX": ["18th century – 19th century", "18th-19th century", "1700-talet till 1800-talet"],
    "1850/1860": [
        *["1850–1860", "1850-1860", "1850 — 1860", "1850-60", "between 1850 and 1860", "mellan 1850 och 1860"],
        *["from 1850 to 1860", "någon gång mellan 1850 och 1860"],
    ],
    "1820/1821": ["1820–1821", "1820–21", "1820/21"],
    "1850~/1860~": ["c. 1850–1860", "ca 1850 - ca 1860"],
    "1850/1860~": ["1850 – c. 1860"],
    "1850-03/1850-05": ["March 1850 – May 1850", "mars–maj 1850"],
    "1850-03-06/1850-03-08": ["6 March 1850 – 8 March 1850", "6–8 mars 1850", "1850-03-06 - 1850-03-08"],
    "../1849": ["before 1850", "före 1850", "pre-1850", "before the 1850s", "1849 or earlier", "senast 1849"],
    "../1849?": ["before 1850?", "troligen före 1850"],
    "../1850-02-28": ["before 1 March 1850"],
    "1851/..": ["after 1850", "efter 1850", "1851 eller senare", "not before 1851"],
    "[1850,1852]": ["1850 or 1852", "1850 eller 52"],
    "1850-21": ["spring 1850", "våren 1850", "in the spring of 1850"],
    "1850-23?": ["autumn 1850?", "hösten 1850?", "fall 1850?"],
    "1850-24": ["winter 1850", "vintern 1850"],
    "1899-12/1900-02": ["December 1899 – February 1900", "winter 1899–1900", "vintern 1899/00"],
    "1800~/1833~": ["c. 1800–1833", "early 19th century", "i början av 1800-talet", "1800-talets början"],
    "1854~/1856~": ["c. 1854–1856", "mid-1850s", "mitten av 1850-talet"],
    "1850/1899": ["1850–1899", "the second half of the 19th century", "1800-talets senare hälft"],
}


@pytest.mark.parametrize("kept", SPELLINGS)
def test_a_date_is_read_as_people_write_it_and_shown_in_words(kept):
    assert {text: read_any_date(text) for text in (kept, *SPELLINGS[kept])} == dict.fromkeys(
        (kept, *SPELLINGS[kept]), kept
    )
    assert in_words(kept) == SPELLINGS[kept][0]


def test_the_swedish_words_for_a_date_give_that_date():
    with translation.override("sv"):
        assert [read_any_date(in_words(kept)) for kept in SPELLINGS] == list(SPELLINGS)
        assert list(map(in_words, ["18XX", "185X~", "../1849"])) == ["1800-talet", "ca 1850-talet", "före 1850"]


@pytest.mark.parametrize(
    ("text", "earliest", "latest"),
    [
        ("1850%", "1850-01-01", "1850-12-31"),
        ("1852-02-XX", "1852-02-01", "1852-02-29"),
        ("1850-?03-06", "1850-03-06", "1850-03-06"),
        ("18XX", "1800-01-01", "1899-12-31"),
        ("1850-22", "1850-06-01", "1850-08-31"),
        ("1850-24", "1850-01-01", "1851-02-28"),
        ("/1850-03", None, "1850-03-31"),
        ("[1760-01,1760-12..]", "1760-01-01", None),
        ("[1668,1667,1670..1672]", "1667-01-01", "1672-12-31"),
    ],
)
def test_edtf_is_kept_as_it_is_and_stands_for_a_span_of_days(text, earliest, latest):
    assert records(SHEET_RECORD | {"played_at": text})[0]["played_at"] == text
    assert edtf.span_of(text) == tuple(each and date.fromisoformat(each) for each in (earliest, latest))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1800s", "1800–1809 or 1800–1899"),
        ("1811–12", "1811-12 or 1811–1812"),
        ("1798–02", "1798-02 or 1798–1802"),
        ("early 1900s", "decade or a century"),
        ("50-talet", "century is missing"),
        ("1830-35", "1830/1835"),
        ("c. 03/06/1850", "1850-03-06 or 1850-06-03"),
        ("between 03/06/1850 and 1851", "1850-03-06 or 1850-06-03"),
    ],
)
def test_an_ambiguous_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(AmbiguousDateError, match=f"is ambiguous: .*{cause}"):
        read_any_date(text)


@pytest.mark.parametrize("text", ["1860–1850", "1860/1850", "November–February 1850"])
def test_a_range_must_go_forwards(text):
    with pytest.raises(DateError, match="ends before it begins"):
        read_any_date(text)


@pytest.mark.parametrize(
    "text",
    [
        *["../..", "[]", "[..1850,1860..]", "1850-02-30~", "2026-02-30", "2026-13", "1850-21-01", "1850-00", "00XX"],
        *["before 0001", "after 9999", "9999-24", "c.", "long ago", "–1850s", "c. 1850-03-06 19:30", "1850/1860/1870"],
    ],
)
def test_what_is_no_date_is_refused(text):
    assert [each.code for each in mistakes(SHEET_RECORD | {"played_at": text})] == ["invalid_date"]


def test_a_sheet_is_warned_of_a_season_that_looks_like_two_years():
    def sheet(day):
        return SHEET.replace("2026-03-06", day)

    assert records(sheet("1820-21"))[0]["played_at"] == records(sheet("våren 1820"))[0]["played_at"] == "1820-21"
    assert [len(warnings(sheet(day))) for day in ("1820-21", "våren 1820", "1850-21")] == [1, 0, 0]


def test_long_words_may_give_a_short_date_but_a_long_set_is_refused():
    words = "mellan den 16 september 1850 och den 12 november 1851"

    assert records(SHEET_RECORD | {"played_at": words})[0]["played_at"] == "1850-09-16/1851-11-12"
    assert [each.code for each in mistakes(SHEET_RECORD | {"played_at": f"[{'1850,' * 8}1851]"})] == ["max_length"]


_PIECES = "1850 0001 9999 0000 185X 1800 03 21 24 XX 6 - / .. [ ] , ? ~ s -talet c. before after or winter late 0th"


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*_PIECES.split(), " ", " century"]), max_size=6).map("".join))
def test_whatever_is_accepted_has_a_day_and_words_and_is_accepted_again(text):
    try:
        kept = read_any_date(text)
    except DateError:
        return
    assert edtf.day_of(kept) is not None
    assert in_words(kept)
    assert records(SHEET_RECORD | {"played_at": kept})[0]["played_at"] == kept
