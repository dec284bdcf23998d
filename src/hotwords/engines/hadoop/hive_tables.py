"""The HiveQL for the tables: external, partitioned by `dt`, and derived from `model/tables.py`."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

import polars as pl

from hotwords.engines.hadoop.hive_session import ExecuteStatement
from hotwords.engines.hadoop.task.records import (
    COMMENT_KEY,
    FIELD_SEPARATOR,
    ITEM_SEPARATOR,
    KEYWORD_FIELDS,
)
from hotwords.model.part_files import ESCAPES
from hotwords.model.tables import TABLES
from hotwords.storage.hdfs import HdfsFileStore

# The third job writes text with one line per comment. The view explodes it to one row per word.
_KEYWORDS_VIEW = "comment_keywords"
_KEYWORDS_TEXT_TABLE = "comment_keywords_text"

_HIVE_TYPES = {
    pl.String: "STRING",
    pl.Int32: "INT",
    pl.Int64: "BIGINT",
    pl.Float64: "DOUBLE",
    pl.Datetime: "TIMESTAMP",
}


def build_create_statements(database: str, warehouse_path: str) -> dict[str, str]:
    """Return the statement for each table and view by name, in execution order."""

    def build_create_table(name: str, schema: pl.Schema, storage_clause: str) -> str:
        columns = _format_columns(schema)
        return (
            f"CREATE EXTERNAL TABLE IF NOT EXISTS `{database}`.`{name}` ({columns}) "
            f"PARTITIONED BY (`dt` STRING) {storage_clause} "
            f"LOCATION {quote_literal(f'{warehouse_path}/{name}')}"
        )

    statements = {
        name: build_create_table(name, schema, "STORED AS PARQUET")
        for name, schema in TABLES.items()
        if name != _KEYWORDS_VIEW
    }
    text_schema = pl.Schema(dict.fromkeys(COMMENT_KEY, pl.String()))
    text_schema["keywords"] = pl.List(pl.Struct(KEYWORD_FIELDS))
    statements[_KEYWORDS_TEXT_TABLE] = build_create_table(
        _KEYWORDS_TEXT_TABLE,
        text_schema,
        r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' "
        f"COLLECTION ITEMS TERMINATED BY {quote_literal(ITEM_SEPARATOR)} "
        f"MAP KEYS TERMINATED BY {quote_literal(FIELD_SEPARATOR)} STORED AS TEXTFILE",
    )
    view_columns = [*map(_format_unescape, COMMENT_KEY), *(f"k.`{n}`" for n in KEYWORD_FIELDS)]
    statements[_KEYWORDS_VIEW] = (
        f"CREATE VIEW IF NOT EXISTS `{database}`.`{_KEYWORDS_VIEW}` AS "
        f"SELECT {', '.join(view_columns)}, `dt` FROM `{database}`.`{_KEYWORDS_TEXT_TABLE}` "
        "LATERAL VIEW explode(`keywords`) e AS k"
    )
    return statements


def synchronize_tables(execute: ExecuteStatement, database: str, store: HdfsFileStore) -> None:
    for table in (*TABLES, _KEYWORDS_TEXT_TABLE):  # Hive's user may lack the right to create them.
        store.create_directory(f"warehouse/{table}")
    # Listing first lets a user without CREATE rights use the objects that an administrator made.
    if database.lower() not in {row[0] for row in execute("SHOW DATABASES")}:
        execute(f"CREATE DATABASE IF NOT EXISTS `{database}`")
    existing_names = {row[0] for row in execute(f"SHOW TABLES IN `{database}`")}
    statements = build_create_statements(database, store.get_absolute_path("warehouse"))
    for name, statement in statements.items():
        if name not in existing_names:
            execute(statement)
        elif name in TABLES and name != _KEYWORDS_VIEW:
            _add_missing_columns(execute, f"`{database}`.`{name}`", TABLES[name])


def _add_missing_columns(execute: ExecuteStatement, table: str, schema: pl.Schema) -> None:
    """Hive matches Parquet columns by name, so earlier days read a new column as NULL."""
    existing_names = {row[0].strip() for row in execute(f"SHOW COLUMNS IN {table}")}
    missing = {name: dtype for name, dtype in schema.items() if name not in existing_names}
    if missing:
        execute(f"ALTER TABLE {table} ADD COLUMNS ({_format_columns(missing)}) CASCADE")


def _format_columns(schema: Mapping[str, Any]) -> str:
    return ", ".join(f"`{name}` {_format_type(dtype)}" for name, dtype in schema.items())


def set_partition_location(
    execute: ExecuteStatement, database: str, table: str, day: date, location: str
) -> None:
    """Create or atomically repoint the partition of `day`."""
    name = f"`{database}`.`{_KEYWORDS_TEXT_TABLE if table == _KEYWORDS_VIEW else table}`"
    partition = f"PARTITION (`dt`='{day}')"
    execute(f"ALTER TABLE {name} ADD IF NOT EXISTS {partition} LOCATION {quote_literal(location)}")
    execute(f"ALTER TABLE {name} {partition} SET LOCATION {quote_literal(location)}")


def quote_literal(value: str) -> str:
    """Return a HiveQL string literal, with every special character as an octal escape."""
    return "'" + re.sub(r"[\x00-\x1f'\\;$]", lambda match: f"\\{ord(match[0]):03o}", value) + "'"


def _format_type(dtype: Any) -> str:
    if isinstance(dtype, pl.List):
        return f"ARRAY<{_format_type(dtype.inner)}>"
    if isinstance(dtype, pl.Struct):
        fields = (f"`{field.name}`: {_format_type(field.dtype)}" for field in dtype.fields)
        return f"STRUCT<{', '.join(fields)}>"
    return _HIVE_TYPES[dtype.base_type()]


def _format_unescape(column: str) -> str:
    expression = f"`{column}`"
    for character, code in ESCAPES.items():
        expression = f"replace({expression}, {quote_literal(code)}, {quote_literal(character)})"
    return f"{expression} AS `{column}`"
