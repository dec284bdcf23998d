"""Frames as unquoted tab-separated lines. No cell may contain a tab or a line break."""

import io

import polars as pl


def encode_tsv(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_csv(buffer, separator="\t", include_header=False, quote_style="never")
    return buffer.getvalue()


def decode_tsv(lines: bytes, schema: pl.Schema) -> pl.DataFrame:
    if not lines:
        return schema.to_frame()
    # Polars strips a BOM from the first row that it reads, so a dummy row is prepended.
    return pl.read_csv(
        b"\t".join([b"0"] * len(schema)) + b"\n" + lines,
        separator="\t",
        has_header=False,
        quote_char=None,
        schema=schema,
        empty_string_is_null=False,
    )[1:]
