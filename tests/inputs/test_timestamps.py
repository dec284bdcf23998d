from datetime import datetime

import pytest

TIMESTAMP = datetime(2021, 10, 1, 14, 13, 9)
MIDNIGHT = datetime(2021, 10, 1)
TIMESTAMPS_BY_TEXT = {
    "1633068789": TIMESTAMP,
    "1633068789000": TIMESTAMP,
    "1633068789000000": TIMESTAMP,
    " 1633068789.25": TIMESTAMP.replace(microsecond=250_000),
    "2021-10-01 14:13:09": TIMESTAMP,
    "2021-10-01T14:13:09": TIMESTAMP,
    "2021-10-01T06:13:09Z": TIMESTAMP,
    "2021-10-01T14:13:09.250+08:00": TIMESTAMP.replace(microsecond=250_000),
    "2021-09-30 23:13:09-0700": TIMESTAMP,
    "2021/10/1": MIDNIGHT,
    "2021/10/1 14:13": TIMESTAMP.replace(second=0),
    "2021/10/1 下午 2:13:09": TIMESTAMP,
    "2021/10/1 12:00 AM": MIDNIGHT,
    "2021.10.01": MIDNIGHT,
    "2021年10月1日": MIDNIGHT,
    "2021年10月01日 14时13分09秒": TIMESTAMP,
    "20211001": MIDNIGHT,
    "20211001141309": TIMESTAMP,
    "Fri Oct 01 14:13:09 +0800 2021": TIMESTAMP,
    "Fri, 01 Oct 2021 06:13:09 GMT": TIMESTAMP,
    "1 Oct 2021 14:13:09": TIMESTAMP,
    **dict.fromkeys(["", "0", "昨天", "10月1日", "01/10/2021", "21/10/1", "21-10-01 14:13:09"]),
    **dict.fromkeys(["2021-02-30", "2021-10-01 25:00", "1e400", "nan", "２０２１/１/１", "14:13"]),
}


@pytest.fixture
def read_timestamps(read_content):
    def read_timestamps(values, **settings):
        body = "".join(f'{number},"{value}",好听\n' for number, value in enumerate(values))
        return read_content("id,time,text\n" + body, **settings)["time"].to_list()

    return read_timestamps


@pytest.mark.parametrize(("text", "expected"), TIMESTAMPS_BY_TEXT.items())
def test_date_formats(read_timestamps, text, expected):
    assert read_timestamps([text]) == [expected]


def test_mixed_date_formats(read_timestamps):
    assert read_timestamps(TIMESTAMPS_BY_TEXT) == list(TIMESTAMPS_BY_TEXT.values())


def test_only_aware_timestamps_are_converted_to_the_timezone(read_timestamps):
    actual = read_timestamps(
        ["1633068789", "2021-10-01T14:13:09+08:00", "2021/10/1"], timezone="UTC"
    )
    assert actual == [TIMESTAMP.replace(hour=6), TIMESTAMP.replace(hour=6), MIDNIGHT]


def test_day_and_month_order_is_inferred_from_other_values(read_timestamps):
    assert read_timestamps(["01.10.2021 14:13:09", "17.10.2021"]) == [
        TIMESTAMP,
        MIDNIGHT.replace(day=17),
    ]
    assert read_timestamps(["10/1/2021", "10/17/2021"]) == [MIDNIGHT, MIDNIGHT.replace(day=17)]
    assert read_timestamps(["17/10/2021", "10/17/2021"]) == [None, None]


def test_excel_serials_require_all_numbers_in_range(read_timestamps):
    assert read_timestamps(["44470", "44470.5"]) == [MIDNIGHT, MIDNIGHT.replace(hour=12)]
    assert read_timestamps(["44470", "120"]) == [None, None]


@pytest.mark.parametrize("settings", [{}, {"time_column": "date"}])
@pytest.mark.parametrize(
    ("date", "time_of_day"),
    [
        ("2021/10/1", "14:13:09"),
        ("20211001", "下午 2:13:09"),
        ("2021-10-01 00:00:00", "1899-12-31 14:13:09"),
        ("2021-10-01 14:13:09", "03:20"),
    ],
)
def test_date_and_time_of_day_columns_are_combined(read_content, date, time_of_day, settings):
    table = f"time,date,text\n{time_of_day},{date},好听\n,2021/10/1,夏天\n"
    assert read_content(table, **settings)["time"].to_list() == [TIMESTAMP, MIDNIGHT]
    line = f'{{"date":"{date}","time":"{time_of_day}","text":"好听"}}\n'
    assert read_content(line * 2, **settings)["time"].to_list() == [TIMESTAMP] * 2
