"""TF-IDF on PySpark's data frames, on this machine's cores, with rjieba in a pandas UDF.

spark_peer.py INPUT OUTPUT_DIRECTORY    needs pyspark, pandas, pyarrow and rjieba
"""

import os
import re
import sys

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql


def segment_texts(batch: pd.Series) -> pd.Series:
    from rjieba import cut  # In the worker: its dictionary cannot be pickled.

    has_letter_or_digit = re.compile(r"[^\W_]").search
    return pd.Series(
        [list(filter(has_letter_or_digit, cut(text.lower()))) for text in batch.fillna("")]
    )


def compute_keywords(documents: DataFrame) -> DataFrame:
    """Return each document's `id` and its `keywords`, by descending score."""
    document_count = documents.count()
    frequencies = (
        documents.select(sql.explode(sql.array_distinct("tokens")).alias("word"))
        .groupBy("word")
        .agg(sql.count("*").alias("df"))
    )
    weights = frequencies.select("word", sql.expr(f"ln({document_count} / df) AS idf"))
    terms = (
        documents.selectExpr("id", "size(tokens) AS token_count", "explode(tokens) AS word")
        .groupBy("id", "token_count", "word")
        .agg(sql.count("*").alias("term_count"))
    )
    sorted_keywords = (
        "sort_array(collect_list(struct(term_count / token_count * idf AS score, word)), false)"
    )
    scored = terms.join(weights.hint("broadcast"), on="word")
    return scored.groupBy("id").agg(sql.expr(sorted_keywords).alias("keywords"))


def main() -> None:
    input_path, output_directory = sys.argv[1:]
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    options = {
        "spark.master": "local[*]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "6g",
        "spark.sql.shuffle.partitions": 2 * (os.cpu_count() or 1),
        "spark.ui.enabled": False,
    }
    session = SparkSession.builder.config(map=options).getOrCreate()
    lines = (
        session.read.schema("id STRING, text STRING").options(sep="\t", quote="").csv(input_path)
    )
    tokens = sql.pandas_udf(segment_texts, "array<string>")("text").alias("tokens")
    documents = lines.select("id", tokens).cache()
    compute_keywords(documents).write.parquet(output_directory, mode="overwrite")


if __name__ == "__main__":
    main()
