"""The engines by name. Each is imported only when it is selected."""

from importlib.util import find_spec
from pkgutil import resolve_name
from typing import NamedTuple

from hotwords.engines.protocol import Connections, Engine
from hotwords.errors import SettingsError
from hotwords.settings import EngineName, Settings


class _Registration(NamedTuple):
    class_path: str  # The constructor takes the arguments of `create_engine`.
    required_modules: tuple[str, ...] = ()
    extra: str = ""


_ENGINES: dict[EngineName, _Registration] = {
    "local": _Registration("hotwords.engines.local.engine:LocalEngine"),
    "hadoop": _Registration(
        "hotwords.engines.hadoop.engine:HadoopEngine",
        required_modules=("hdfs", "pyhive"),
        extra="`hadoop` or `hadoop-cli`",
    ),
}


def create_engine(settings: Settings, connections: Connections | None = None) -> Engine:
    class_path, required_modules, extra = _ENGINES[settings.engine]
    if not all(map(find_spec, required_modules)):
        raise SettingsError(f"the engine {settings.engine} needs the extra {extra} installed")
    engine: Engine = resolve_name(class_path)(settings, connections)
    return engine
