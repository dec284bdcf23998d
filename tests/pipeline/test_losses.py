import pytest

import hotwords
from hotwords.errors import LossError
from hotwords.pipeline.publish import publish_attempt
from tests.engines.suite import DAY, create_verified_attempt
from tests.support import load_context, write_inbox_file


def test_file_without_ids_may_gain_rows_but_not_lose_them(home):
    input_path = write_inbox_file(home, DAY, [], "no-ids.txt")
    for lines in ("深夜听钢琴\n前排\n前排\n", "深夜听钢琴\n前排\n前排\n吉他\n"):
        input_path.write_text(lines)
        assert hotwords.run(DAY) == "published"
    input_path.write_text("深夜听钢琴\n前排\n吉他\n夏天\n")
    with pytest.raises(LossError, match="lose 1 of the 4"):
        hotwords.run(DAY)
    assert hotwords.run(DAY, force=True) == "published"


def test_publish_detects_a_loss_against_a_concurrently_published_attempt(home):
    context, input_path = load_context(), write_inbox_file(home, DAY, ["钢琴", "吉他"])
    earlier_attempt = create_verified_attempt(context)
    input_path.unlink()
    write_inbox_file(home, DAY, {3: "夏天"}, "late.tsv")
    later_attempt = create_verified_attempt(context)
    publish_attempt(context, earlier_attempt)
    with pytest.raises(LossError):
        publish_attempt(context, later_attempt)


def test_file_may_edit_its_texts_but_another_file_may_not_reuse_their_ids(home):
    for texts in (["钢琴", "吉他"], ["钢琴", "贝斯"]):
        input_path = write_inbox_file(home, DAY, texts)
        assert hotwords.run(DAY, inbox="home/inbox") == "published"
    input_path.unlink()
    write_inbox_file(home, DAY, ["夏天", "前奏"], "late.tsv")
    with pytest.raises(LossError, match="lose 2 of the 2"):
        hotwords.run(DAY)
