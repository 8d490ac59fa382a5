"""Typed metadata, and --where on it."""

import datetime
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordkin
from wordkin import WordkinError
from wordkin.indexing.documents.field_typing import with_typed_fields
from wordkin.lookup.fields import fields_of
from wordkin.lookup.index import Index
from wordkin.matching.where import select
from wordkin.reading.fields.field_types import infer_format
from wordkin.storage.files import SCRATCH
from wordkin.storage.manifest import read_manifest

DAYS = [datetime.date(1999, 3, 25), datetime.date(2010, 7, 14), datetime.date(2021, 1, 2)]
SPELLINGS = [
    "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y",
    "%d-%b-%Y", "%A, %d %B %Y", "%Y-%m-%dT10:30:00Z", "%Y-%m-%d 10:30:00.123+02:00", "%m/%d/%Y 3:05 PM",
    "%a, %d %b %Y 10:00:00 GMT", "%a %b %d 20:19:24 +0000 %Y", "%Y年%m月%d日", "%Y%m%d", "%b. %d, %Y",
    "%B %d, %Y",
]  # fmt: skip
FIELDS = {
    **{f"date{n}": [day.strftime(spelling) for day in DAYS] for n, spelling in enumerate(SPELLINGS)},
    "german": ["25. März 1999", "14. Juli 2010", "2. Januar 2021"],
    "french": ["25 mars 1999", "14 juillet 2010", "1er février 2021"],
    "spanish": ["25 de marzo de 1999", "14 de julio de 2010", "2 de enero de 2021"],
    "russian": ["25 марта 1999 г.", "14 июля 2010 г.", "2 января 2021 г."],
    "mixed": ["1999", "July 2010", "2021-01-02"],
    "short": ["25/03/99", "14/07/10", "02/01/21"],
    "either": ["01/02/2020", "03/04/2020", "05/06/2021"],
    "both": ["25/03/2020", "03/25/2020", "05/06/2020"],
    "serial_date": ["36244", "40373", "44198"],
    "counted": ["36244", "40373", "44198"],
    "created": ["922320000", "1279065600", "1609545600"],
    "rating": ["1,250.5", "2,5", "４"],
    "price": ["1.234,5", "2.500", "−99,75"],
    "owed": ["(99.75)", "1 234.5", "12.5-"],
    "grouped": ["1,250", "12,000", "900"],
    "weight": ["12 kg", "2.5 kg", "100 kg"],
    "sizes": ["12 kg", "900 g", "3 t"],
    "year": ["1945", "1900", "950"],
    "made": ["850-900", "c. 1150", "1600"],
    "era": ["44 BC", "AD 79", "1850s"],
    "known": ["1900", "unknown", "n.d."],
    "long": [str(2**70), str(2**70 + 1), "7"],
    "party": ["Whig", "Democratic", "Republican"],
    "odd": ["a|b", "a", "1..2"],
    "a~b": ["x", "y", "z"],
    "author": ["Charles Dickens", "DICKENS, Monica", "Eliot"],
    "file": ["2015-03-02-notes.txt", "2016-01-01-more.txt", "2014-12-31.txt"],
    "tags": [["x", "y", "x"], None, "y"],
    "user": ["007", "7", "12"],
    "login": ["007", "7", "alice"],
    "hash": ["1e3", "1000", "+1000"],
    "release": ["1.1", "1.10", "1.20"],
    "month": ["03", "11", "12"],
    "cost": ["1.50", "2.25", "3.00"],
    "floated": ["1900", "1900.0", "1901.0"],
    "nick": ["bob", "Bob", "Zoë"],
    "country": ["NA", "ZA", "BW"],
    "born": ["NA", "NULL", "1850"],
    "at": ["2024-03-01T23:30:00-05:00", "2024-03-02T01:00:00Z", "Sat, 2 Mar 2024 05:30:00 +0100 (CET)"],
    "posted": ["20191231", "20200615", "20210102"],
    "day8": ["20191231", "20200615", "20210102"],
    "stamp": ["20191231235959", "20200615000000", "20210102103000"],
    "period": ["201912", "202006", "202101"],
    "period_date": ["201912", "202006", "202101"],
    "seen": ["1277836800", "1592179200", "1609545600"],
    "version": ["1.2.10", "1.10.11", "2.1.12"],
}


def opened(folder, *field_type):
    manifest = read_manifest(folder)
    (folder / SCRATCH).mkdir(exist_ok=True)
    return Index(folder, with_typed_fields(folder, manifest, None, field_type))


def indexed(folder, fields):
    rows = zip(*fields.values(), strict=True)
    documents = [
        wordkin.Document("a", f"d{n}", dict(zip(fields, row, strict=True))) for n, row in enumerate(rows)
    ]
    wordkin.index(documents, folder)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("where") / "index", FIELDS)


@pytest.fixture(scope="module")
def index(folder):
    return opened(folder)


def chosen(index, where):
    selection = select(index, where)
    return "".join(map(str, np.flatnonzero(selection.chosen))), " ".join(selection.warnings)


@pytest.mark.parametrize("name", [*list(FIELDS)[: len(SPELLINGS)], "german", "french", "spanish", "russian"])
def test_every_spelling_of_a_date_answers_as_iso_does(index, name):
    assert chosen(index, f"{name}>=2015-01-01") == ("2", "")
    assert chosen(index, f"{name}=2010-07-14") == ("1", "")
    assert chosen(index, f"{name}=1999..2010-07") == ("01", "")
    assert chosen(index, f"{name}<14 July 2010") == ("0", "")
    field = fields_of(index)[name]
    assert [(field.dates[n] or field.values[n])[:10] for n in field.order[:2]] == ["1999-03-25", "2010-07-14"]
    assert field.numbers[field.order].tolist() == [1999, 2010, 2021]


@pytest.mark.parametrize(
    ("where", "documents", "warning"),
    [
        ("rating>3", "02", ""),
        ("price>1000", "01", ""),
        ("price=-99.75", "2", ""),
        ("price>2.000", "1", "'2.000' is read as 2000"),
        ("owed<0", "02", ""),
        ("grouped>1000", "01", "--field-type grouped=decimal-comma"),
        ("grouped>0", "012", ""),
        ("weight>10", "02", ""),
        ("weight<12kg", "1", ""),
        ("year>=1,945", "0", ""),
        ("year=1900..1950", "01", ""),
        ("year=..1900", "12", ""),
        ("year!=1900..1950", "2", ""),
        ("year=950|1940..", "02", ""),
        ("year>=1900-06-01", "0", "leaves out 1 of the documents"),
        ("made<1300", "01", ""),
        ("made>=875", "12", "could not be compared: 850-900"),
        ("made=850-900", "0", ""),
        ("era<0", "0", ""),
        ("era=1800..1899", "2", ""),
        ("known>1800", "0", "leaves out 2 of the documents"),
        ("known=unknown", "1", ""),
        ("mixed>=2010-07", "12", ""),
        ("mixed>2010-07-15", "2", "July 2010"),
        ("short>=2015-01-01", "2", "1969 to 2068"),
        ("either>=2021", "2", ""),
        ("either=01/02/2020", "0", ""),
        ("date1=02/01/2021", "2", ""),
        ("date16<20110000", "01", ""),
        ("serial_date>40000", "12", ""),
        (f"long={2**70}", "0", ""),
        (f"long>{2**70}", "1", ""),
        ("party=whig | Republican", "02", ""),
        ("party='Whig'|'Republican'", "02", ""),
        ("party!=Whig|Republican", "1", ""),
        ("party=Whig|Republicn", "0", "No document has party=Republicn. Close values: Republican."),
        ("party!=Democrat", "012", "No document has party=Democrat. Close values: Democratic."),
        ("party<S", "12", ""),
        ("odd=a|b", "0", ""),
        ("odd=b|a", "1", "odd=b"),
        ("odd=1..2", "2", ""),
        ("a~b=y", "1", ""),
        ("author~dickens", "01", ""),
        ("author~monica|eliot", "12", ""),
        ("author!~dickens", "2", ""),
        ("file>=2015-01-01", "01", ""),
        ("file=2015-03-02-notes.txt", "0", ""),
        ("tags!=x", "2", ""),
        ("version>=1.2.10", "02", "letter by letter"),
        ("id=d0|d2", "02", ""),
        ("user=007", "0", ""),
        ("user=7", "1", ""),
        ("user!=7", "02", ""),
        ("user=7..7", "01", ""),
        ("user=5-9", "01", "'5-9' is read as 5..9"),
        ("login=7", "1", ""),
        ("hash=1e3", "0", ""),
        ("hash=1000", "1", ""),
        ("release=1.1", "0", ""),
        ("release=1.10", "1", ""),
        ("month=3", "0", "month=3 takes: 03"),
        ("cost=1.5", "0", "cost=1.5 takes: 1.50"),
        ("floated=1901", "2", ""),
        ("floated=1900", "01", "takes: 1900, 1900.0"),
        ("floated=1900|1900.0", "01", ""),
        ("nick=bob", "0", "nick=bob is not: Bob"),
        ("nick=Bob|bob", "01", ""),
        ("nick=ZOE\u0308", "2", ""),
        ("country=NA", "0", ""),
        ("country!=ZA", "02", ""),
        ("born>1800", "2", ""),
        ("at>2024-03-02T02:00:00Z", "02", ""),
        ("at<2024-03-02 10:00 +0800", "1", ""),
        ("at=2024-03-01T20:30:00 PST", "02", ""),
        ("at=2024-03-02T00:00Z..2024-03-01T21:00-05:00", "1", ""),
        ("at=2024-03-01", "0", ""),
        ("posted>=2021", "2", ""),
        ("day8>=2021", "2", ""),
        ("day8=2020-06", "1", ""),
        ("day8<=20209999", "01", ""),
        ("stamp>=2021", "2", ""),
        ("period>=202001", "12", ""),
        ("period_date>=2021", "2", ""),
    ],
)
def test_conditions(index, where, documents, warning):
    found, said = chosen(index, where)
    assert found == documents
    assert warning in said if warning else not said


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (
            "either>=2020-03-15",
            "'01/02/2020' may be .* --field-type either=day-first or .*either=month-first",
        ),
        ("both>=2020-06-01", "--field-type both=day-first"),
        ("serial_date>=2015-01-01", "--field-type serial_date=serial"),
        ("serial_date>=2015", "--field-type serial_date=serial"),
        ("counted>=2015-01-01", "--field-type counted=serial"),
        ("created>=2015", "--field-type created=unix"),
        ("year<=19th century", "holds numbers, and '19th century' is not one"),
        ("date0>=soon", "holds dates"),
        ("date0>=2015-02-30", "holds dates"),
        ("date0>=01/02/2015", "YYYY-MM-DD"),
        ("year=1950..1900", "ends before it starts"),
        ("sizes>10", "No value of sizes can be read as a number"),
        ("nick=BOB", "may mean any of: Bob, bob"),
        ("user=07", "No document has"),
        ("user=012", "No document has"),
        ("release=1.2", "No document has"),
        ("file=2015-03-02", "No document has"),
        ("born=NA", "NA is a missing number, unless built with --field-type born=text"),
        ("at>2024-03-02T02:00", "several zones"),
        ("period>=2021", "may be a date and 2021 a year.*period=date"),
        ("seen>=2021", "seen=unix"),
        ("party='Whig|Republican'", "No document has"),
    ],
)
def test_what_cannot_be_answered_says_why(index, where, message):
    with pytest.raises(WordkinError, match=message):
        select(index, where)


@pytest.mark.parametrize(
    ("declared", "where", "documents"),
    [
        ("either=day-first", "either>=2020-03-15", "12"),
        ("Either=month-first", "either>=2020-03-15", "2"),
        ("counted=serial", "counted=2010-07-14", "1"),
        ("counted=serial", "counted>=2015", "2"),
        ("created=unix", "created=2010-07-14", "1"),
        ("grouped=decimal-comma", "grouped>100", "2"),
        ("period=date", "period>=2021", "2"),
        ("period=number", "period>=2021", "012"),
        ("seen=unix", "seen<2021-01-01T20:00-05:00", "012"),
        ("born=text", "born=NA", "0"),
        ("year=text", "year>2", "2"),
    ],
)
def test_the_flag_settles_a_field(folder, declared, where, documents):
    assert chosen(opened(folder, declared), where) == (documents, "")


def test_a_declared_type_is_remembered_and_a_misspelled_field_is_refused(folder):
    first = opened(folder, "either=month-first").manifest
    assert with_typed_fields(folder, first, first).field_types["either"]["style"] == "month-first"
    with pytest.raises(WordkinError, match="'eithr', which is no field"):
        opened(folder, "eithr=date")


def test_fields_give_their_types_order_and_documents(index):
    fields = fields_of(index)
    types = {"year": "number", "made": "number", "mixed": "date", "version": "text", "known": "text"}
    assert {name: fields[name].type for name in types} == types
    assert fields["date1"].description == "date, day-first"
    assert [fields["mixed"].dates[n] for n in fields["mixed"].order] == ["1999", "2010-07", "2021-01-02"]
    documents, values = fields.named("TAGS").assignments(fields.documents)
    assert (documents.tolist(), [fields["tags"].values[n] for n in values]) == ([0, 0, 2], ["x", "y", "y"])
    assert fields.named("id").values == ["d0", "d1", "d2"]


def test_only_spellings_of_one_value_share_a_key(index):
    fields = fields_of(index)
    kept_apart = {"user": 3, "hash": 3, "release": 3, "long": 3, "nick": 3, "floated": 2, "at": 2, "born": 1}
    assert {name: len(set(fields[name].keys)) for name in kept_apart} == kept_apart
    assert fields["at"].dates[fields["at"].order[0]] == "2024-03-02T01:00:00Z"


def test_random_times_in_random_zones_select_as_instants(tmp_path):
    rng, start = random.Random(0), datetime.datetime(2023, 12, 30, tzinfo=datetime.UTC)

    def moment():
        zone = datetime.timezone(datetime.timedelta(minutes=15 * rng.randint(-48, 56)))
        return (start + datetime.timedelta(seconds=rng.randrange(400_000))).astimezone(zone)

    times = [moment() for _ in range(60)]
    spellings = {"iso": "%Y-%m-%dT%H:%M:%S%z", "mail": "%a, %d %b %Y %H:%M:%S %z", "basic": "%Y%m%dT%H%M%S%z"}
    index = opened(indexed(tmp_path, {k: [time.strftime(s) for time in times] for k, s in spellings.items()}))
    for name in spellings:
        field = fields_of(index)[name]
        assert [field.values[n] for n in field.order] == [t.strftime(spellings[name]) for t in sorted(times)]
        for bound in rng.sample(times, 5):
            typed = bound.astimezone(moment().tzinfo).isoformat()
            assert select(index, f"{name}>={typed}").chosen.tolist() == [time >= bound for time in times]


def test_a_query_on_numbers_loads_no_date_library(folder):
    program = (
        "import sys, wordkin; wordkin.open(sys.argv[1]).concordance('a', where='year=1900..1902');"
        "assert not {'dateutil', 'babel'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, folder], check=True)


@pytest.mark.parametrize("seed", range(3))
def test_random_dates_select_as_python_compares_them(tmp_path, seed):
    rng = random.Random(seed)
    days = [datetime.date(1700, 1, 1) + datetime.timedelta(rng.randrange(120_000)) for _ in range(60)]
    fields = {f"date{n}": [day.strftime(spelling) for day in days] for n, spelling in enumerate(SPELLINGS)}
    index = opened(indexed(tmp_path / "index", fields))
    for name in fields:
        low, high = sorted(rng.sample(days, 2))
        assert select(index, f"{name}={low}..{high}").chosen.tolist() == [low <= day <= high for day in days]
        assert select(index, f"{name}>{low}").chosen.tolist() == [day > low for day in days]


PIECES = st.sampled_from(
    [*"0123456789-/.,:| T~'e(", "..", "2020", "12", "May", "BC", "٣", "²", "1e999", "kg", "pm"]
)
SCRAPS = st.lists(PIECES, max_size=9).map("".join) | st.text(max_size=12)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(SCRAPS, min_size=1, max_size=4), st.sampled_from(["", "date", "number", "serial", "unix"]))
def test_arbitrary_values_are_read_or_left_unread(values, declared):
    spelling, spans = infer_format("date", values, declared)
    assert len(spans) == (0 if spelling.type == "text" else len(values))
    assert not (spans[:, 0] > spans[:, 1]).any()


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.sampled_from([*FIELDS, "id"]), st.sampled_from(["=", "!=", "<", ">=", "~"]), SCRAPS)
def test_arbitrary_conditions_fail_only_with_a_message(index, name, sign, value):
    try:
        assert select(index, name + sign + value).chosen.any()
    except WordkinError as error:
        assert str(error)
