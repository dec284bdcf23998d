"""The fields of a comment that are read from input columns."""

import msgspec


class ColumnNames(msgspec.Struct, frozen=True):
    """Each field's configured column: a name, a dotted JSON path or a number from 1.

    The field `x` comes from the setting `x_column`. These names are stored in manifests.
    """

    id: str | None = None
    text: str | None = None
    topic: str | None = None
    time: str | None = None
