import pytest

import hotwords
from hotwords.errors import VerifyError
from hotwords.operations.clean import delete_garbage
from hotwords.pipeline.publish import publish_attempt
from hotwords.pipeline.stage import stage_day
from hotwords.warehouse.attempts import list_attempts
from tests.engines.suite import DAY, create_verified_attempt
from tests.pipeline.support import set_file_age
from tests.support import load_context, write_inbox_file


def test_published_recently_replaced_and_running_attempts_and_the_inbox_are_retained(home):
    context, input_path = load_context(), write_inbox_file(home, DAY, ["钢琴"])
    hotwords.run(DAY)
    set_file_age(home, hours=100)
    hotwords.run(DAY, force=True)
    stage_day(context, DAY, force=True)
    replaced, published, running = list_attempts(context.store, DAY)

    dry_run_locations = delete_garbage(context, dry_run=True)
    assert list((home / published.get_path()).rglob("*.arrow"))
    assert delete_garbage(context) == dry_run_locations
    assert delete_garbage(context) == []
    assert (home / replaced.get_table_path("comments", "data.parquet")).exists()
    assert (home / running.get_work_path("staged")).exists()
    assert not list((home / published.get_path()).rglob("*.arrow"))

    set_file_age(home, hours=25)
    delete_garbage(context)
    assert list_attempts(context.store, DAY) == [published, running]
    assert not list(home.rglob("*.arrow"))
    assert input_path.exists()
    assert hotwords.show()["word"].to_list() == ["钢琴"]


def test_cleaned_attempt_cannot_be_published(home):
    context = load_context()
    write_inbox_file(home, DAY, ["钢琴"])
    attempt = create_verified_attempt(context)
    set_file_age(home, hours=48)
    delete_garbage(context)
    with pytest.raises(VerifyError, match="perhaps cleaned up"):
        publish_attempt(context, attempt)
    assert hotwords.run(DAY) == "published"
