import pytest

from games.records.date_spellings import DateError, read_date
from tests.support.files import SHEET_RECORD, records

SPELLINGS = {
    "1741": ["1741", "1741.0", "år 1741", "Anno 1741"],
    "1741-03": ["1741-03", "mars 1741", "March, 1741", "3/1741"],
    "1897-03-06": [
        *["1897-3-6", "1897/03/06", "1897.03.06", "18970306", "1897-03-06 00:00:00", "1897-03-06T00:00:00Z"],
        *["6 March 1897", "March 6th, 1897", "Sat, 06 Mar 1897", "the 6th of March 1897", "06-Mar-1897"],
        *["lördagen den 6 mars 1897", "6:e mars 1897", "d. 6 Martii 1897", "6/3 1897", "6/3-1897", "6.3.1897"],
    ],
    "2026-03-13": ["13/03/2026", "3/13/2026", "13-03-2026"],
    "2026-05-05": ["5/5/2026", "5 maj 2026"],
    "2026-10-06T19:30:00": ["2026-10-06 19:30", "6 okt. 2026 kl. 19.30", "Oct 6, 2026 at 7:30 PM"],
    "2026-03-06T19:30:00": [
        *["2026-03-06 19.30", "2026-03-06 kl 19.30", "2026-03-06 kl. 19:30", "2026-03-06, kl.19.30", "6/3 2026 19.30"],
        *["6 mars 2026 19.30", "fredag 6 mars 2026, 19.30", "6.3.2026 19.30", "2026-03-06 19,30", "2026-03-06 kl 1930"],
        *["2026-03-06 19.30.00", "2026-03-06 19.30\u201322.00", "kl. 19.30 den 6 mars 2026", "2026-03-06 - 19.30"],
    ],
    "2026-03-06T09:00:00": ["2026-03-06 9.00", "2026-03-06 kl. 9", "6 mars 2026 klockan 9", "2026-03-06 kl 9-12"],
    "2026-03-06": ["2026 03.06", "2026.03.06", "6. 3.2026", "06. 03. 2026"],
    "2026-10-06T19:30:00-05:00": ["2026-10-06 19:30-05:00"],
    "2026-10-06T19:30:00+01:00": ["2026-10-06T19:30:00+01:00", "6 October 2026 19:30 +0100"],
}


@pytest.mark.parametrize(("text", "iso"), [(text, iso) for iso, texts in SPELLINGS.items() for text in texts])
def test_the_usual_spellings_are_read(text, iso):
    assert read_date(text) == iso


@pytest.mark.parametrize(
    ("text", "cause"),
    [("03/06/2026", "2026-03-06 or 2026-06-03"), ("6 Mar 97", "century"), ("26-03-06", "century"), ("46087", "format")],
)
def test_an_ambiguous_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(DateError, match=f"ambiguous.*{cause}"):
        read_date(text)


@pytest.mark.parametrize(
    "text", ["Friday", "2026-02-30", "13/13/2026", "6 Smarch 1897", "0000", "1897 19:30", "6 mars"]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(DateError, match="is no date"):
        read_date(text)


def test_a_record_keeps_the_time_that_it_gives_in_iso_8601():
    def read(text):
        return records({**SHEET_RECORD, "played_at": text})[0]["played_at"]

    assert read("2026-03-06T00:00:00Z") == "2026-03-06T00:00:00Z"
    assert read("2026-03-06 19.30") == "2026-03-06T19:30:00"
