"""TF-IDF with scikit-learn: segment, count, and list each comment's words by descending score.

sklearn_peer.py INPUT OUTPUT {jieba|rjieba} PROCESSES
"""

import multiprocessing
import re
import sys
from importlib import import_module
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer

segment_text = import_module(sys.argv[3]).cut
has_letter_or_digit = re.compile(r"[^\W_]").search


def tokenize_text(text: str) -> list[str]:
    return list(filter(has_letter_or_digit, segment_text(text.lower())))


def tokenize_to_string(text: str) -> str:
    # A string is faster to send between processes than a list.
    return " ".join(tokenize_text(text))


def count_terms(texts: list[str], process_count: int) -> tuple[csr_matrix, np.ndarray]:
    """Return the document-term matrix of `texts` and its vocabulary."""
    if process_count == 1:
        vectorizer = CountVectorizer(analyzer=tokenize_text)
        return vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    tokenize_text("词典")  # The workers then inherit a loaded dictionary.
    vectorizer = CountVectorizer(analyzer=str.split)
    with multiprocessing.get_context("fork").Pool(process_count) as pool:
        matrix = vectorizer.fit_transform(pool.imap(tokenize_to_string, texts, chunksize=2000))
    return matrix, vectorizer.get_feature_names_out()


def main() -> None:
    comment_ids, texts = [], []
    with Path(sys.argv[1]).open(encoding="utf-8", newline="\n") as file:
        for line in file:
            comment_id, _, text = line.removesuffix("\n").partition("\t")
            comment_ids.append(comment_id)
            texts.append(text)
    matrix, vocabulary = count_terms(texts, int(sys.argv[4]))

    column_indexes, distinct_counts = matrix.indices, matrix.getnnz(axis=1)
    row_indexes = np.arange(len(comment_ids)).repeat(distinct_counts)
    tf = matrix.data / np.bincount(row_indexes, weights=matrix.data)[row_indexes]
    tfidf = tf * np.log(len(comment_ids) / matrix.getnnz(axis=0))[column_indexes]
    order = np.lexsort([column_indexes, -tfidf, row_indexes])
    entries = zip(vocabulary[column_indexes[order]].tolist(), tfidf[order].tolist(), strict=True)

    with Path(sys.argv[2]).open("w", encoding="utf-8") as file:
        for comment_id, word_count in zip(comment_ids, distinct_counts.tolist(), strict=True):
            pairs = "\t".join(
                [f"{word}:{score:.5f}" for word, score in islice(entries, word_count)]
            )
            file.write(f"{comment_id}\t{pairs}\n")


if __name__ == "__main__":
    main()
