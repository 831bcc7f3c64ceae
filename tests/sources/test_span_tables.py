import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import DataError
from gestrel.core.span import OTHER, Span
from gestrel.sources import read_spans, write_spans

SPANS = [Span(0.5, 2, "wave"), Span(61.25, 63, "café au lait")]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "long.csv"


def spans_of(path, text):
    path.write_bytes(text.encode())
    return read_spans(path)


@pytest.mark.parametrize(
    "text",
    [
        "start,end,label\n0.5,2,wave\n61.25,63,café au lait",
        "\ufeffStart;END;Label\r\n0,5;2;wave\r\n61,25;63;café au lait\r\n;;\r\n",
        'start,end,label\r"0,5",2,wave\r"61,25",63,"café au lait"\r',
        "start\tend\tlabel\n0,5\t2\twave\tunheaded note\n61,25\t63\tcafé au lait\n",
        ",label,notes,End (s),start_time,\n1,wave,,2,.5,\n2,café au lait,late,63,61.25,\n",
        "sep=,\nMonday, take 2\n\nstart,end,label\n\n0.5,2,wave\n,,\n61.25,63,café au lait\n",
        "0.5, 2, wave \n# a pause\n 61.25 , 63 , cafe\u0301 au\u00a0lait\n",
        "Monday\n0,5;2;wave\n61,25;63;café au lait\n",
        "wave,0.5,2\ncafé au lait,61.25,63\n",
        "start  end  label\n0.5    2s\twave\n61.25  63   café au lait\n",
        "start,end,label\n0:00.5,0:02,wave\n1:01.25,00:01:03,café au lait\n",
        "start,end,label\n61.25,63,café au lait\nstart,end,label\n0.5,2,wave\n",
        "0.5,2,wave\n61.25,63,café au lait\nstart,end,label\n",
        "Begin Time,Stop,Gesture\n0.5,2,wave\n61.25,63,café au lait\n",
        "start,end,gesture,label\n0.5,2,1,wave\n61.25,63,2,café au lait\n",
        "Observation id,Behavior,Behavior type,Start (s),Stop (s),Duration (s),Comment start\n"
        "o1,wave,STATE,0.5,2,1.5,\no1,café au lait,STATE,61.25,63,1.75,\n",
        "0.500000\t2.000000\twave\n\\\t100.0\t900.0\n61.250000\t63.000000\tcafé au lait\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved_or_typed(path, text):
    assert spans_of(path, text) == SPANS


@pytest.mark.parametrize("delimiter", "\t;|, ")
@pytest.mark.parametrize(
    "row", ["tier 0.5 3.2 wave", "0.5 3.2 2.7 wave", "1 5.5 8.3 wave", "1 5 8 wave", "1 5.5 8.3"]
)
def test_a_column_is_never_taken_for_the_label_by_a_guess(path, row, delimiter):
    with pytest.raises(DataError, match=r"heads? every column"):
        spans_of(path, row.replace(" ", delimiter))


@pytest.mark.parametrize("text", ["1,2,3\n4,5,10\n", "1 2 3\n4 5 10\n"])
def test_whole_numbers_may_be_labels(path, text):
    assert [span.label for span in spans_of(path, text)] == ["3", "10"]


def test_a_header_alone_means_no_gestures(path):
    assert spans_of(path, "start,end,label\n") == []


def test_other_may_be_written_in_any_case(path):
    assert spans_of(path, "1,2,_Other")[0].label == OTHER


@pytest.mark.parametrize("start", ["1,200.5", "1.200,5", "1\u00a0200,5", "１２００．５"])
def test_a_thousands_mark_is_read_where_decimals_follow(path, start):
    assert spans_of(path, f"{start};1300;wave")[0].start == 1200.5


def test_milliseconds_after_a_decimal_comma_are_not_thousands(path):
    assert spans_of(path, "1,250;2,500;wave") == [Span(1.25, 2.5, "wave")]


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ("3,soon,wave", "end 'soon'.*seconds"),
        ("#N/A,4,wave", "start '#N/A'"),
        ("3,4,wave\x1b[0m", "control characters"),
        ("-1,2,wave", "start '-1'"),
        ("nan,2,wave", "start 'nan'"),
        ("1:75,2:00,wave", "start '1:75'"),
        ("3,1e99,wave", "end '1e99'"),
        pytest.param(f"3,{'9' * 400},wave", "end '9+…9+'", id="infinite"),
        pytest.param(f"{'1' * 100_000}x,4,wave", "not a time", id="endless"),
        ('"1,203","1,205.5",wave', "'1,203'.*decimals or thousands"),
        ("5,3,wave", "ends at 3.*start at 5"),
        ("3,4,", "has no label"),
        ("3,5,4,5,wave", "5 values for 3 columns.*decimals with a point"),
        ('"1,234","1,236",wave', "'1,234'.*decimals or thousands"),
        ('3,4,"wave\n5,6,clap', "Close the quotes"),
    ],
)
def test_a_wrong_or_ambiguous_row_is_named_by_line_and_value(path, row, hint):
    with pytest.raises(DataError, match=rf"long\.csv, line 4: .*{hint}"):
        spans_of(path, f"start,end,label\n1,2,wave\n\n{row}\n")


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        (b"", "is empty"),
        (b"start,duration,label\n1,2,wave\n", "no columns start, end and label.*duration"),
        (b"1,soon,wave\n3,4,clap\n", "no columns"),
        (b"start,end,label,Label\n1,2,wave,clap\n", "more than one label"),
        ("start,end,label\n1,2,café\n".encode("cp1252"), "CSV UTF-8"),
        (b"1,2,wave\n" * 600_000, "past the limit"),
        (b"start,end,gesture,class\n1,2,wave,arm\n", "more than one label"),
        (b"video,start,end,label\na,1,2,wave\nb,1,2,clap\n", "more than one recording"),
    ],
    ids=range(8),
)
def test_what_is_no_span_table_is_refused(path, content, hint):
    path.write_bytes(content)
    with pytest.raises(DataError, match=hint):
        read_spans(path)


def test_a_very_wide_table_is_read(path):
    assert len(spans_of(path, "start,end,label" + ",x" * 20_000 + "\n1,2,wave" * 5000)) == 5000


def test_a_written_label_is_never_a_formula(path):
    write_spans(path, [Span(1, 2, "=1+1")])
    assert path.read_text() == "start,end,label\n1.000,2.000,'=1+1\n"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("aé,;\"'=-#|1 ", min_size=1).map(lambda t: " ".join(t.split()) or "a")))
def test_what_is_written_is_read_back(path, labels):
    spans = [Span(index + 0.125, index + 1.5, label) for index, label in enumerate(labels)]
    write_spans(path, spans)
    assert read_spans(path) == spans


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["start,end,label\n", "1,2,a\n", "9" * 400, *'1.5,;:" \t\n#e\0'])).map(
        "".join
    )
)
def test_any_text_gives_sound_spans_or_a_data_error(path, text):
    with contextlib.suppress(DataError):
        assert all(0 <= span.start < span.end < 1e9 and span.label for span in spans_of(path, text))
