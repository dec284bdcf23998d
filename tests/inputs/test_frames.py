import io
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest

import hotwords
from hotwords.errors import HotwordsError, InputError, NoInputError
from hotwords.inputs.arguments import iterate_sources, open_inputs
from hotwords.settings import Settings

COLUMNS = {
    "commentId": [5_000_000_001, 5_000_000_002],
    "song": ["a", None],
    "time": [datetime(2024, 1, 1, 23, 30), datetime(2024, 1, 2, 8, 0, 0, 250_000)],
    "content": ['钢琴,"吉他"\n', "夏天的晚霞"],
}


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


@pytest.fixture(params=["polars", "lazy", "pandas"])
def create_frame(request):
    if request.param == "pandas":
        return request.getfixturevalue("pandas").DataFrame
    return pl.DataFrame if request.param == "polars" else pl.LazyFrame


def read_input(argument, texts=None, **settings):
    with open_inputs([] if argument is None else [argument], texts) as (paths, texts):
        sources = iterate_sources(paths, texts, Settings(**settings), Path.cwd())
        return pl.concat(rows for _, frames in sources for rows in frames).drop("line")


@pytest.mark.parametrize("row_count", [1, 2])
def test_frame_has_the_rows_of_the_equivalent_file(create_frame, row_count):
    columns = {name: values[:row_count] for name, values in COLUMNS.items()}
    pl.DataFrame(columns).write_csv("comments.csv")
    expected = read_input("comments.csv").rows()
    assert read_input(create_frame(columns)).rows() == expected
    assert read_input(None, texts=create_frame(columns)).rows() == expected


def test_float_ids_are_integers_and_nan_is_missing(create_frame):
    frame = create_frame({"id": [1e15, float("nan"), 3.0], "text": ["钢琴", "吉他", None]})
    assert read_input(frame).select("comment_id", "text", "reject").rows() == [
        ("1000000000000000", "钢琴", None),
        ("", "吉他", "no id"),
        ("3", "", None),
    ]


def test_rounded_float_ids_are_an_error(create_frame):
    with pytest.raises(InputError, match=r"^frame: line 1 has the id .* rounded"):
        read_input(create_frame({"id": [2.0**60, 1.0], "text": ["钢琴", "吉他"]}))


def test_rounded_float32_ids_are_an_error():
    frame = pl.DataFrame({"id": [5e9], "text": ["钢琴"]}, {"id": pl.Float32, "text": pl.String})
    with pytest.raises(InputError, match="rounded"):
        read_input(frame)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (datetime(2024, 1, 1, 20), datetime(2024, 1, 1, 20)),
        (datetime(2024, 1, 1, 20, tzinfo=UTC), datetime(2024, 1, 2, 4)),
        (date(2024, 1, 1), datetime(2024, 1, 1)),
        (1_704_139_200_000, datetime(2024, 1, 2, 4)),
    ],
)
def test_times_are_converted_to_the_time_zone(create_frame, value, expected):
    frame = create_frame({"id": [1, 2], "time": [value, None], "text": ["钢琴", "吉他"]})
    assert read_input(frame)["time"].to_list() == [expected, None]


def test_unused_columns_may_have_any_type(create_frame):
    values = [b"\xff", object(), Decimal("1.5"), timedelta(1), time(8), [1], {"a": 1}, True]
    columns = {f"extra{index}": [value] * 2 for index, value in enumerate(values)}
    frame = create_frame(columns | {"text": ["钢琴".encode(), b"a"]})
    assert read_input(frame)["text"].to_list() == ["钢琴", "a"]


def test_column_settings_apply(create_frame):
    frame = create_frame({"key": ["a", "b"], "words": ["钢琴", "吉他"]})
    rows = read_input(frame, id_column="key", text_column="words")
    assert rows.select("comment_id", "text").rows() == [("a", "钢琴"), ("b", "吉他")]
    with pytest.raises(InputError, match=r"^frame: cannot determine the text column"):
        read_input(frame)


def test_only_a_named_pandas_index_is_a_column(pandas):
    frame = pandas.DataFrame(COLUMNS)
    expected = read_input(frame).rows()
    assert read_input(frame.set_index("commentId")).rows() == expected
    assert read_input(frame.set_index(["commentId", "time"])).rows() == expected
    assert read_input(frame.set_index("commentId", drop=False)).rows() == expected
    assert read_input(frame.set_axis([7, 7])).rows() == expected


def test_missing_values_of_a_pandas_series_are_empty_texts(pandas):
    series = pandas.Series(["钢琴", None])
    for texts in (series, series.astype("string"), series.tolist()):
        assert read_input(None, texts=texts)["text"].to_list() == ["钢琴", ""]


def test_public_functions_take_frames(create_frame):
    frame = create_frame(COLUMNS)
    pl.DataFrame(COLUMNS).write_csv("comments.csv")
    assert hotwords.extract(frame).equals(hotwords.extract("comments.csv"))
    assert hotwords.learn(frame).equals(hotwords.learn("comments.csv"))
    assert hotwords.import_files([frame]) == {date(2024, 1, 1): 1, date(2024, 1, 2): 1}


def test_empty_frame_is_an_error(create_frame):
    with pytest.raises(NoInputError):
        hotwords.extract(create_frame({"text": []}))


def test_failing_lazy_frame_is_an_input_error():
    with pytest.raises(InputError, match=r"^frame: .*missing"):
        hotwords.extract(pl.LazyFrame(COLUMNS).select("missing"))


@pytest.mark.parametrize("function", [hotwords.extract, hotwords.import_files, hotwords.learn])
@pytest.mark.parametrize(
    "argument", [None, 1, b"a.csv", [1], [["a"]], COLUMNS, io.StringIO("a"), pl.Series(["a"])]
)
def test_unsupported_input_is_an_error(function, argument):
    with pytest.raises(InputError, match="an input must be a path"):
        function(argument)


@pytest.mark.parametrize("texts", [1, "钢琴", b"a", [1], Path("a.csv")])
def test_unsupported_texts_are_an_error(texts):
    with pytest.raises(HotwordsError, match="texts= takes"):
        hotwords.extract(texts=texts)
