"""The expected output of scripts/demo.py, for any parameters of the salience model."""

import hotwords

DAY, COMMENT_ID, TEXT = "2025-06-08", "7113725", "车票夹在书里，当了五年书签"


def format_first_demo_comment(state_directory):
    """Return TEXT and the keywords that `extract` computes for it from the demo's inbox."""
    input_paths = sorted(state_directory.glob(f"inbox/{DAY}/import-*"))
    keywords = hotwords.extract(*input_paths, top=3).filter(comment_id=COMMENT_ID)
    assert keywords.height
    items = (f"{word} {score:.2f}" for word, score in keywords["word", "score"].rows())
    return f"{TEXT}\n    {'  '.join(items)}\n"
