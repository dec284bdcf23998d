"""Parsing timestamps of many formats into wall-clock times in one time zone."""

from collections.abc import Callable
from datetime import datetime

import polars as pl

_TIMESTAMP = pl.Datetime("ms")
# A value outside this range is a placeholder, such as 0 or 1900-01-01, or is not a timestamp.
_MIN_TIMESTAMP, _MAX_TIMESTAMP = datetime(1990, 1, 1), datetime(2100, 1, 1)

_DATE_PATTERN = (
    r"^(?<year>\d{4}) ?[-/.年] ?(?<month>\d\d?) ?[-/.月] ?(?<day>\d\d?) ?[日号]?"
    r"(?: ?\(?(?:星期|周|週).\)?)?"
)
_TIME_OF_DAY_PATTERN = (
    r"(?:[\sT_,]*(?<period_prefix>上午|下午|凌晨|早上|晚上)? ?"
    r"(?<hour>\d\d?)[:：时時点](?:(?<minute>\d\d?)(?:[:：分](?:(?<second>\d\d?)秒?)?)?)?"
    r"(?:[.,](?<fraction>\d+))?(?: ?(?<period_suffix>[AP]M))?)?"
)
_OFFSET_PATTERN = (
    r"\s*(?<utc>Z|UTC|GMT)?(?:(?<sign>[+-])(?<offset_hours>\d\d?):?(?<offset_minutes>\d\d)?)?"
    r"(?:\s*(?:来自|发布于|IP).*)?$"
)
_YEAR_LAST_PATTERN = r"^\s*(\d\d?)[-/.](\d\d?)[-/.](\d{4})"

_WEIBO_FORMAT = "%a %b %d %H:%M:%S %z %Y"
_HTTP_FORMAT = "%a, %d %b %Y %H:%M:%S %z"
_NAIVE_FORMATS = ["%Y%m%d%H%M%S", "%Y%m%d %H:%M:%S", "%Y%m%d"] + [
    date_format + time_format
    for date_format in ("%d %b %Y", "%b %d, %Y", "%d-%b-%Y")
    for time_format in ("", " %H:%M", " %H:%M:%S")
]
_EXCEL_UNIX_EPOCH = 25569  # The serial number of 1970-01-01.


def parse_timestamps(values: pl.Series, timezone: str) -> pl.Series:
    """Return null for an invalid or ambiguous value, such as 昨天 or a single 01/02/2024."""
    times = pl.repeat(None, len(values), dtype=_TIMESTAMP, eager=True)
    for parse in _PARSERS:
        unparsed_indexes = (times.is_null() & (values != "")).arg_true()
        if unparsed_indexes.is_empty():
            break
        is_all_unparsed = len(unparsed_indexes) == len(values)
        parsed = parse(values if is_all_unparsed else values.gather(unparsed_indexes), timezone)
        is_in_range = parsed.is_between(_MIN_TIMESTAMP, _MAX_TIMESTAMP).fill_null(True)
        parsed = parsed.set(~is_in_range, None)
        times = parsed if is_all_unparsed else times.scatter(unparsed_indexes, parsed)
    return times


def parse_times_of_day(values: pl.Series) -> pl.Series:
    """Return the duration since midnight, or null. Excel gives a bare time its epoch date."""
    timestamps = "2000-01-01 " + values.str.strip_chars().str.replace(r"^1899-12-3[01] ", "")
    durations = _parse_year_first(timestamps, "UTC") - datetime(2000, 1, 1)
    is_valid = timestamps.str.contains(f"(?i)^2000-01-01{_TIME_OF_DAY_PATTERN}$").fill_null(False)
    return durations.set(~is_valid, None)


def add_time_of_day(dates: pl.Series, times_of_day: pl.Series) -> pl.Series:
    """Add the unparsed `times_of_day` to those `dates` that are at midnight."""
    date = pl.col("value")
    durations = pl.lit(parse_times_of_day(times_of_day))
    combined = pl.when(date == date.dt.truncate("1d")).then(date + durations)
    return _evaluate_expression(dates, pl.coalesce(combined, date))


def _evaluate_expression(values: pl.Series, expression: pl.Expr) -> pl.Series:
    """Evaluate `expression` with `values` as the column `value`."""
    return values.to_frame("value").select(expression).to_series()


def _convert_to_wall_clock(utc_time: pl.Expr, timezone: str) -> pl.Expr:
    return utc_time.dt.convert_time_zone(timezone).dt.replace_time_zone(None)


def _convert_to_duration(milliseconds: pl.Expr) -> pl.Expr:
    return milliseconds.cast(pl.Duration("ms"))


def _parse_with_format(value: pl.Expr, date_format: str) -> pl.Expr:
    return value.str.to_datetime(date_format, time_unit="ms", strict=False)


def _parse_epoch(values: pl.Series, timezone: str) -> pl.Series:
    number = pl.col("value")
    milliseconds = pl.coalesce(
        pl.when(number.is_between(6e8 * scale, 4.2e9 * scale)).then(number * (1000 / scale))
        for scale in (1, 1e3, 1e6, 1e9)
    )
    numbers = values.str.strip_chars().cast(pl.Float64, strict=False)
    if numbers.is_null().all():
        return numbers.cast(pl.Int64).cast(_TIMESTAMP)
    utc_time = milliseconds.round().cast(pl.Int64).cast(_TIMESTAMP)
    return _evaluate_expression(numbers, _convert_to_wall_clock(utc_time, timezone))


def _parse_iso(values: pl.Series, timezone: str) -> pl.Series:
    """Parse the most common formats, many times faster than `_parse_year_first`."""
    value, first_value = pl.col("value"), values[0]
    if (first_value[-6:-5] in ("+", "-") and "T" in first_value) or first_value.endswith("Z"):
        utc_time = _parse_with_format(value, "%Y-%m-%dT%H:%M:%S%.f%#z")
        return _evaluate_expression(values, _convert_to_wall_clock(utc_time, timezone))
    date_format = "%Y-%m-%dT%H:%M:%S" if "T" in first_value else "%Y-%m-%d %H:%M:%S"
    return _evaluate_expression(values, _parse_with_format(value, date_format))


def _parse_year_first(values: pl.Series, timezone: str) -> pl.Series:
    """Parse year, month and day in that order, with any common delimiters."""
    distinct_values = values.unique()
    pattern = f"(?i){_DATE_PATTERN}{_TIME_OF_DAY_PATTERN}{_OFFSET_PATTERN}"
    groups = distinct_values.str.strip_chars().str.extract_groups(pattern)

    def parse_group(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False).fill_null(0)

    period = pl.coalesce("period_prefix", pl.col("period_suffix").str.to_uppercase())
    period_start = pl.when(period.is_in(["下午", "晚上", "PM"])).then(12).otherwise(0)
    hour = (
        pl.when(period.is_null())
        .then(parse_group("hour"))
        .otherwise(parse_group("hour") % 12 + period_start)
    )
    minute, second = parse_group("minute"), parse_group("second")
    text = pl.format("{}-{}-{} {}:{}:{}", "year", "month", "day", hour, minute, second)
    milliseconds = pl.col("fraction").str.pad_end(3, "0").str.head(3).cast(pl.Int64, strict=False)
    time = _parse_with_format(text, "%Y-%m-%d %H:%M:%S")
    time += _convert_to_duration(milliseconds.fill_null(0))
    sign = pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    offset_minutes = sign * (parse_group("offset_hours") * 60 + parse_group("offset_minutes"))
    utc_time = time - _convert_to_duration(offset_minutes * 60_000)
    is_naive = pl.col("utc").is_null() & pl.col("sign").is_null()
    times = groups.struct.unnest().select(
        pl.when(is_naive).then(time).otherwise(_convert_to_wall_clock(utc_time, timezone))
    )
    return values.replace_strict(distinct_values, times.to_series(), return_dtype=_TIMESTAMP)


def _parse_year_last(values: pl.Series, timezone: str) -> pl.Series:
    """Parse 05/03/2023 only if another value, such as 17/03/2023, determines the field order."""
    is_day_first, is_day_second = (
        (values.str.extract(_YEAR_LAST_PATTERN, group).cast(pl.Int8, strict=False) > 12).any()
        for group in (1, 2)
    )
    if is_day_first == is_day_second:
        replacement = ""
    else:
        replacement = "$3-$2-$1" if is_day_first else "$3-$1-$2"
    return _parse_year_first(values.str.replace(_YEAR_LAST_PATTERN, replacement), timezone)


def _parse_weibo(values: pl.Series, timezone: str) -> pl.Series:
    utc_time = _parse_with_format(pl.col("value").str.strip_chars(), _WEIBO_FORMAT)
    return _evaluate_expression(values, _convert_to_wall_clock(utc_time, timezone))


def _parse_http(values: pl.Series, timezone: str) -> pl.Series:
    value = pl.col("value").str.strip_chars().str.replace(r" (GMT|UTC)\b", " +0000")
    utc_time = _parse_with_format(value, _HTTP_FORMAT)
    return _evaluate_expression(values, _convert_to_wall_clock(utc_time, timezone))


def _parse_naive_formats(values: pl.Series, timezone: str) -> pl.Series:
    value = pl.col("value").str.strip_chars()
    time = pl.coalesce(_parse_with_format(value, date_format) for date_format in _NAIVE_FORMATS)
    return _evaluate_expression(values, time)


def _parse_excel_serial(values: pl.Series, timezone: str) -> pl.Series:
    """Parse days since 1900 only if every number is in range, which excludes video offsets."""
    days = pl.col("value")
    seconds = ((days - _EXCEL_UNIX_EPOCH) * 86400).round().cast(pl.Int64, strict=False)
    is_all_in_range = days.is_between(36526, 54789).all()  # The years 2000 to 2050.
    time = pl.when(is_all_in_range).then(seconds * 1000).cast(_TIMESTAMP)
    return _evaluate_expression(values.cast(pl.Float64, strict=False), time)


# Each parser receives only the values that the cheaper ones before it did not parse.
_PARSERS: list[Callable[[pl.Series, str], pl.Series]] = [
    _parse_epoch,
    _parse_iso,
    _parse_weibo,
    _parse_year_first,
    _parse_year_last,
    _parse_http,
    _parse_naive_formats,
    _parse_excel_serial,
]
