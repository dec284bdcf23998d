"""Local settings of the development Airflow, which make backfills work on SQLite.

Airflow creates each run of a backfill in a savepoint that reads before it writes. SQLite fails such
a transaction immediately, as "locked", if the scheduler has written in between. A transaction that
acquires the write lock first waits for up to `busy_timeout` instead.
"""

import sqlite3

from sqlalchemy import Engine, event

__all__: list[str] = []


@event.listens_for(Engine, "connect")
def set_busy_timeout(dbapi_connection, _connection_record):
    if isinstance(dbapi_connection, sqlite3.Connection):
        dbapi_connection.execute("PRAGMA busy_timeout = 60000")


@event.listens_for(Engine, "savepoint")
def acquire_write_lock(connection, _savepoint_name):
    dbapi_connection = connection.connection.dbapi_connection
    if isinstance(dbapi_connection, sqlite3.Connection) and not dbapi_connection.in_transaction:
        dbapi_connection.execute("BEGIN IMMEDIATE")
