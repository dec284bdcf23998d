from hotwords.engines.hadoop.submit.client_log import ClientLog, extract_python_exception


def test_lines_with_hadoop_2_and_3_timestamps_are_parsed():
    client_log = ClientLog()
    lines = [
        "25/06/02 02:00:04 INFO impl.YarnClientImpl: Submitted application application_17_0002",
        "2025-06-02 02:00:04,120 INFO mapreduce.Job: The url to track the job: http://rm:8088/p/",
        "2025-06-02 02:00:09,001 INFO mapreduce.Job:  map 100% reduce 25%",
        "Error: java.lang.RuntimeException: subprocess failed with code 137",
        "\tat org.apache.hadoop.streaming.PipeMapRed.waitOutputThreads(PipeMapRed.java:326)",
        "\thotwords",
        "\t\tcomments=90",
        "Streaming Command Failed!",
    ]
    event_texts = [event.text for event in map(client_log.parse_line, lines) if event]
    assert event_texts == ["The url to track the job: http://rm:8088/p/", " map 100% reduce 25%"]
    assert client_log.application_id == "application_17_0002"
    assert client_log.tracking_url == "http://rm:8088/p/"
    assert client_log.counters == {("hotwords", "comments"): 90}
    assert client_log.extract_failure().message == lines[3]


def test_jvm_warnings_are_not_reported_as_the_error():
    client_log = ClientLog()
    client_log.parse_line("Streaming Command Failed!")
    client_log.parse_line(
        "WARNING: sun.misc.Unsafe::arrayBaseOffset will be removed in a future release"
    )
    assert client_log.extract_failure().message == "Streaming Command Failed!"


def test_last_python_exception_is_extracted_except_broken_pipe():
    logs = "".join(
        f'Traceback (most recent call last):\n  File "m.py", line 1\n    x\n{exception}\n'
        for exception in ("KeyError: 1", "ValueError: bad", "BrokenPipeError: [Errno 32]")
    )
    assert extract_python_exception(logs) == "ValueError: bad"
    assert extract_python_exception("log4j:WARN No appenders\n") is None
