from hotwords.engines.hadoop.submit.command import StreamingJob, build_secrets_xml
from hotwords.settings import load_settings


def test_command_contains_the_settings_but_no_secrets():
    options = {"speed": "user", "mapreduce.job.tags": "team", "fs.s3a.secret.key": "a<b"}
    settings = load_settings(
        engine="hadoop", yarn_queue="nightly", node_python="/opt/python", job_options=options
    )
    job = StreamingJob(
        name="name",
        application_tag="tag",
        input_path="/in",
        output_path="/out",
        bundle_path="/bundle.tgz",
        mapper="mapper.py",
        reducer="reducer.py",
        reducer_count=5,
        key_field_count=2,
        options={"speed": "default"},
    )
    command = job.build_command(settings)
    assert {
        "mapreduce.job.queuename=nightly",
        "mapreduce.job.tags=tag,team",
        "speed=user",
        "/opt/python -S bundle/mr_scripts/mapper.py",
    } <= set(command)
    assert "a<b" not in " ".join(command)
    assert command[2:4] == ["-conf", "secret-options.xml"]
    assert b"<name>fs.s3a.secret.key</name><value>a&lt;b</value>" in build_secrets_xml(settings)
