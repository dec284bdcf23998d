import polars as pl
import pytest

from hotwords.model.part_files import decode_topic_frequencies, encode_topic_frequencies
from hotwords.model.tables import TOPIC_WORDS
from tests.engines.suite import SPECIAL_STRINGS


@pytest.mark.parametrize("topic", [None, "", *SPECIAL_STRINGS])
def test_any_topic_round_trips_in_the_first_line_of_a_part(topic):
    rows = pl.DataFrame([(topic, "钢琴", 2, 1), ("last", "", 1, 1)], TOPIC_WORDS, orient="row")
    assert decode_topic_frequencies(encode_topic_frequencies(rows)).equals(rows)
