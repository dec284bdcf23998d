"""Settings, by precedence: options, HOTWORDS_* variables, hotwords.toml."""

import difflib
import os
import re
import shlex
import tomllib
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec import Meta

from hotwords.errors import SettingsError
from hotwords.model.columns import ColumnNames
from hotwords.tfidf.weightings import DEFAULT_WEIGHTING, WEIGHTINGS
from hotwords.utils.redaction import find_secrets, mask_secrets

VARIABLE_PREFIX = "HOTWORDS_"
FILE_NAME = "hotwords.toml"

# How often and how long the nightly run checks for its input. These are not configurable.
INPUT_POLL_INTERVAL = timedelta(minutes=1)
INPUT_TIMEOUT = timedelta(hours=11)

EngineName = Literal["local", "hadoop"]
Ratio = Annotated[float, Meta(ge=0, le=1)]
Minutes = Annotated[float, Meta(ge=0)]
TimeOfDay = Annotated[str, Meta(pattern=r"^([01]?\d|2[0-3]):[0-5]\d$")]


class HadoopSettings(msgspec.Struct, frozen=True, kw_only=True):
    """The settings that are an error unless the engine is `hadoop`."""

    hdfs_url: str | None = None
    hdfs_user: str | None = None
    hdfs_root: Annotated[str, Meta(pattern=r"^[\w./-]+$")] = "hotwords"
    hdfs_conn_id: str = "webhdfs_default"
    hive_url: str | None = None
    hive_database: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")] = "hotwords"
    hive_conn_id: str = "hiveserver2_default"
    yarn_queue: str | None = None
    reducers: Annotated[int, Meta(ge=5)] | None = None
    job_options: dict[str, str | int | float | bool] = {}
    node_python: Annotated[str, Meta(pattern=r"^\S+$")] = "python3"


class Settings(HadoopSettings, frozen=True, kw_only=True):
    """Every setting in docs/settings.md. The field names are public."""

    home: str = "~/hotwords"
    inbox: str | None = None
    engine: EngineName = "local"
    timezone: str = "Asia/Shanghai"
    workers: Annotated[int, Meta(ge=1)] | None = None
    timeout_seconds: Annotated[float, Meta(gt=0)] = 60

    weighting: str = DEFAULT_WEIGHTING
    dictionary: str | None = None
    stop_words: str | None = None
    synonyms: str | None = None

    id_column: str | None = None
    text_column: str | None = None
    topic_column: str | None = None
    time_column: str | None = None
    max_reject_share: Ratio = 0.01

    run_at: TimeOfDay = "02:00"
    deadline: TimeOfDay = "08:00"
    settle_minutes: Minutes = 10
    late_minutes: Minutes = 120
    late_days: Annotated[int, Meta(ge=0)] = 7
    low_volume_share: Ratio = 0.3
    pool: str = "hotwords"
    retries: Annotated[int, Meta(ge=0)] = 3
    retry_minutes: Minutes = 2
    alert_urls: tuple[str, ...] = ()

    @property
    def data_directory(self) -> Path:
        return Path(self.home).expanduser().absolute()

    @property
    def inbox_location(self) -> str:
        return self.inbox or str(self.data_directory / "inbox")

    @property
    def is_inbox_on_hdfs(self) -> bool:
        return self.inbox_location.startswith("hdfs://")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def columns(self) -> ColumnNames:
        names = ColumnNames.__struct_fields__
        return ColumnNames(**{name: getattr(self, f"{name}_column") for name in names})

    def list_secrets(self) -> list[str]:
        server_urls = filter(None, (self.hive_url, self.hdfs_url))
        return find_secrets(self.job_options, server_urls, self.alert_urls)

    def redact_text(self, text: str) -> str:
        """Return `text` with the secrets of these settings masked."""
        return mask_secrets(text, self.list_secrets())

    def __repr__(self) -> str:
        # URLs and job options may contain passwords, and tracebacks may print arguments.
        return f"Settings(engine={self.engine!r}, home={self.home!r}, ...)"


_FIELD_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_PATH_SETTINGS = ("home", "inbox", "dictionary", "stop_words", "synonyms")
_SETTINGS_WITH_SECRETS = ("alert_urls", "hdfs_url", "hive_url", "job_options")


def load_settings(**options: Any) -> Settings:
    """Merge and validate the settings. An option whose value is None is ignored."""
    overrides = _read_environment() | {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in options.items()
        if value is not None
    }
    _validate_names(overrides, "option {}".format)
    values = _read_settings_file(overrides.get("home", Settings().home)) | overrides
    settings = Settings(**{name: _convert_value(name, value) for name, value in values.items()})
    _validate_settings(settings, values)
    return settings


def _get_variable_name(name: str) -> str:
    return VARIABLE_PREFIX + name.upper()


def _read_environment() -> dict[str, Any]:
    values = {
        name.removeprefix(VARIABLE_PREFIX).lower(): value
        for name, value in os.environ.items()
        if name.startswith(VARIABLE_PREFIX) and value
    }
    _validate_names(values, _get_variable_name)
    return values


def _read_settings_file(home: str) -> dict[str, Any]:
    """Read hotwords.toml from the working directory or, if it has none, from `home`."""
    paths = (Path.cwd() / FILE_NAME, Path(home).expanduser().absolute() / FILE_NAME)
    path = next(filter(os.path.isfile, paths), None)
    if path is None:
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SettingsError(f"cannot read {path}: {error}") from None
    try:
        _validate_names(values, str)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
    for name in _PATH_SETTINGS:
        if isinstance(value := values.get(name), str) and "://" not in value:
            values[name] = str(path.parent / Path(value).expanduser())
    return values


def _validate_names(names: Iterable[str], format_name: Callable[[str], str]) -> None:
    for name in names:
        if name not in _FIELD_TYPES:
            matches = difflib.get_close_matches(name.lower(), _FIELD_TYPES, n=1)
            hint = f"; did you mean {format_name(matches[0])}?" if matches else ""
            raise SettingsError(f"{format_name(name)} is not a setting{hint}")


def _convert_value(name: str, value: Any) -> Any:
    if name.endswith("_column"):
        value = str(value)
    elif name == "alert_urls" and isinstance(value, str):
        value = re.split(r"[\s,]+(?=[\w+]+://)", value.strip(" ,\n"))
    elif name == "job_options" and isinstance(value, str):
        value = _parse_job_options(value)
    field_type = _FIELD_TYPES[name]
    try:
        return msgspec.convert(value, field_type, strict=False)
    except msgspec.ValidationError as error:
        is_choice = get_origin(field_type) is Literal
        reason = f"use {' or '.join(get_args(field_type))}" if is_choice else str(error)
        raise _build_value_error(name, value, reason) from None


def _parse_job_options(text: str) -> dict[str, str]:
    """Parse `a=1 'b=x y'`, with or without Hadoop's -D before each pair."""
    try:
        pairs = [word.removeprefix("-D") for word in shlex.split(text) if word != "-D"]
        return dict(pair.split("=", 1) for pair in pairs)
    except ValueError:
        reason = "use name=value pairs separated by spaces"
        raise _build_value_error("job_options", text, reason) from None


def _build_value_error(name: str, value: object, reason: str) -> SettingsError:
    shown_value = "" if name in _SETTINGS_WITH_SECRETS else f" {value!r}"
    return SettingsError(
        f"invalid value{shown_value} for the setting {name} ({_get_variable_name(name)}): {reason}"
    )


def _validate_settings(settings: Settings, explicit_names: Iterable[str]) -> None:
    if settings.weighting not in WEIGHTINGS:
        raise _build_value_error("weighting", settings.weighting, f"use {' or '.join(WEIGHTINGS)}")
    try:
        _ = settings.zone
    except ZoneInfoNotFoundError, ValueError, OSError:
        reason = "use a time zone name such as Asia/Shanghai"
        raise _build_value_error("timezone", settings.timezone, reason) from None
    hadoop_names = [name for name in HadoopSettings.__struct_fields__ if name in explicit_names]
    if settings.is_inbox_on_hdfs:
        hadoop_names.append("inbox")
    if hadoop_names and settings.engine != "hadoop":
        name = hadoop_names[0]
        raise SettingsError(
            f"the setting {name} ({_get_variable_name(name)}) is for Hadoop, but the engine is "
            f"{settings.engine}, so nothing would reach Hive. Set HOTWORDS_ENGINE=hadoop, or "
            "remove the setting"
        )
