"""CSV that a spreadsheet opens as UTF-8, with no cell evaluated as a formula."""

import io

import polars as pl


def encode_csv(
    frame: pl.DataFrame, *, include_header: bool = True, float_precision: int | None = None
) -> bytes:
    buffer = io.BytesIO()
    _escape_formulas(frame).write_csv(
        buffer,
        include_bom=include_header,  # Without it, Excel decodes with the system code page.
        include_header=include_header,
        float_precision=float_precision,
        datetime_format="%Y-%m-%d %H:%M:%S",
    )
    return buffer.getvalue()


def _escape_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    cell = pl.col(pl.String)
    is_formula = cell.str.contains(r"^(?:\s*[=+\-@＝＋－＠]|[\t\r])") & ~cell.str.contains(
        r"^-\d+$"
    )
    return frame.with_columns(pl.when(is_formula).then("'" + cell).otherwise(cell).name.keep())
