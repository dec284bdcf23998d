import json
from datetime import datetime

from hotwords.inputs import IMPORTED_SUFFIX


def test_imported_file_ignores_the_column_settings(read_content):
    row = {"comment_id": "1e+5 ", "topic": None, "time": "2023-03-04T16:00:00+00:00", "text": ""}
    rows = read_content(json.dumps(row), "a" + IMPORTED_SUFFIX, text_column="x", topic_column="y")
    assert rows.rows() == [(1, "1e+5 ", None, datetime(2023, 3, 5), "", None)]
