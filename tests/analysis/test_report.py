import shutil
from datetime import date
from html.parser import HTMLParser

import pytest

import hotwords
from hotwords.analysis.report import render_report
from tests.analysis.synthetic_days import (
    generate_mentions,
    generate_noise,
    publish_day,
    publish_noise_days,
)
from tests.support import SAMPLE, load_context, require_dependency

HTML_INJECTION = '"><script>alert(1)</script><img src=x.png>{{ 7*7 }}'


def render_html(day=None):
    return render_report(load_context(), day)


def publish_html_injection():
    publish_noise_days(1)
    texts = generate_mentions(f"雪豹 {HTML_INJECTION}", 40)
    texts += generate_mentions("w" * 20 + "ide" * 60, 40, 3)
    publish_day(3, {HTML_INJECTION + "x" * 200: texts, "b": generate_noise(200, 3)})


def test_sample_report_has_trends_and_topics():
    for day in hotwords.import_files(SAMPLE):
        hotwords.run(day)
    rows = hotwords.report()
    assert rows.filter(section="rising")["word"].to_list() == ["高考", "音乐节"]
    assert rows.filter(section="topic")["topic"].n_unique() == 3
    assert "This day is complete." in render_html()
    assert "No earlier day is published" in render_html(date(2025, 6, 1))
    with pytest.raises(hotwords.HotwordsError, match="2025-07-01 is not published"):
        render_html(date(2025, 7, 1))


def test_incomplete_day_lists_the_reasons():
    publish_noise_days(1, 2, 3)
    path = publish_day(4, generate_noise(9, 4))
    with path.open("a", encoding="utf-8") as stream:
        stream.write(",,钢琴\n")
    hotwords.run("2025-03-04", max_reject_share=0.5)
    path.with_name("late.tsv").write_text("99\t吉他\n", encoding="utf-8")
    html = render_html()
    assert "This day may be incomplete." in html
    assert "late.tsv" in html
    assert "1 of 10 rows were rejected" in html
    assert "Low volume: 9 comments" in html


def test_comment_text_is_html_escaped():
    publish_html_injection()
    tags, text_nodes, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = text_nodes.append
    html = render_html()
    parser.feed(html)
    assert not tags & {"script", "img", "a", "iframe"}
    assert sum(HTML_INJECTION in node for node in text_nodes) >= 2  # An example and the topic name.
    assert "default-src 'none'" in html
    assert "2025-03-02: not published" in text_nodes


@pytest.mark.server
def test_page_makes_no_requests_and_fits_narrow_viewports(tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require_dependency(chromium, "Chromium", "apt-get install chromium")
    from playwright.sync_api import sync_playwright

    publish_html_injection()
    path = tmp_path / "report.html"
    hotwords.report(output=path)
    requests, messages = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(path.as_uri())
        for width in (320, 600, 820, 1280):
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert HTML_INJECTION in page.inner_text("body")
    assert requests == [path.as_uri()]
    assert messages == []  # A request that the policy blocked would be logged.
