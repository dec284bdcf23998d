"""Building a job's `mapred streaming` command."""

from dataclasses import dataclass
from xml.etree import ElementTree

from hotwords.engines.hadoop.task.environment import BUNDLE_LINK
from hotwords.settings import Settings
from hotwords.utils.redaction import is_secret_option

SECRETS_FILE = "secret-options.xml"


@dataclass(frozen=True)
class StreamingJob:
    """One streaming job. Paths are absolute, on the client's default file system."""

    name: str
    application_tag: str  # Identifies the application if the client exits before it logs the id.
    input_path: str
    output_path: str
    bundle_path: str
    mapper: str
    reducer: str | None
    reducer_count: int
    key_field_count: int
    options: dict[str, object]
    cache_files: tuple[str, ...] = ()

    def build_command(self, settings: Settings) -> list[str]:
        """Return the command. It reads secret options from SECRETS_FILE in its directory."""
        command = ["mapred", "streaming"]
        secret_options = _get_secret_options(settings)
        if secret_options:
            command += ["-conf", SECRETS_FILE]
        for name, value in self._merge_options(settings).items():
            if name not in secret_options:
                command += ["-D", f"{name}={_format_value(value)}"]
        command += ["-archives", f"hdfs://{self.bundle_path}#{BUNDLE_LINK}"]
        if self.cache_files:
            command += ["-files", ",".join(f"hdfs://{path}" for path in self.cache_files)]
        # -S excludes the node's site-packages.
        script_prefix = f"{settings.node_python} -S {BUNDLE_LINK}/mr_scripts"
        command += ["-mapper", f"{script_prefix}/{self.mapper}"]
        if self.reducer:
            command += ["-reducer", f"{script_prefix}/{self.reducer}"]
        return [
            *command,
            *("-partitioner", "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"),
            *("-inputformat", "org.apache.hadoop.mapred.lib.CombineTextInputFormat"),
            *("-cmdenv", f"PYTHONPATH={BUNDLE_LINK}"),
            *("-cmdenv", "POLARS_MAX_THREADS=2"),
            "-lazyOutput",  # A reducer without output then skips its commit.
            *("-input", self.input_path),
            *("-output", self.output_path),
        ]

    def _merge_options(self, settings: Settings) -> dict[str, object]:
        options = {
            "mapreduce.job.name": self.name,
            "mapreduce.job.reduces": self.reducer_count,
            **({"mapreduce.job.queuename": settings.yarn_queue} if settings.yarn_queue else {}),
            # Partition by the first field, and sort by all key fields.
            "stream.num.map.output.key.fields": self.key_field_count,
            "mapreduce.partition.keypartitioner.options": "-k1,1",
            "stream.map.input.ignoreKey": True,
            "mapreduce.output.fileoutputformat.compress": False,
            "fs.permissions.umask-mode": "022",  # Hive reads as a different user.
            **self.options,
            **settings.job_options,
        }
        tags = filter(None, (self.application_tag, settings.job_options.get("mapreduce.job.tags")))
        return options | {"mapreduce.job.tags": ",".join(map(str, tags))}


def build_secrets_xml(settings: Settings) -> bytes:
    configuration = ElementTree.Element("configuration")
    for name, value in _get_secret_options(settings).items():
        entry = ElementTree.SubElement(configuration, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = _format_value(value)
    return bytes(ElementTree.tostring(configuration))


def _get_secret_options(settings: Settings) -> dict[str, object]:
    options = settings.job_options.items()
    return {name: value for name, value in options if is_secret_option(name, value)}


def _format_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
