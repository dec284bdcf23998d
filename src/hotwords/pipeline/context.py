"""The settings, engine and inbox of one installation."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from hotwords.engines.protocol import Connections, Engine
from hotwords.engines.registry import create_engine
from hotwords.errors import InputError, format_error
from hotwords.model.attempt import FAILURE_FILE, Attempt, StageName
from hotwords.model.manifest import Failure
from hotwords.pipeline.inbox import Inbox
from hotwords.settings import Settings
from hotwords.storage.file_store import FileStore, write_json
from hotwords.warehouse.published import Warehouse


@dataclass(frozen=True)
class PipelineContext:
    settings: Settings
    engine: Engine
    inbox: Inbox

    @property
    def store(self) -> FileStore:
        return self.engine.store

    @property
    def warehouse(self) -> Warehouse:
        return Warehouse(self.engine)

    @contextmanager
    def record_failure(
        self, attempt: Attempt, stage: StageName, input_versions: dict[str, str] | None = None
    ) -> Iterator[None]:
        """Store an exception from the block in the attempt's directory, and re-raise it."""
        try:
            yield
        except Exception as error:
            versions = input_versions if input_versions and isinstance(error, InputError) else {}
            failure = Failure(stage, self.settings.redact_text(format_error(error)), versions)
            with suppress(Exception):  # The store may be what failed.
                write_json(self.store, attempt.get_path(FAILURE_FILE), failure)
            raise


def create_context(settings: Settings, connections: Connections | None = None) -> PipelineContext:
    engine = create_engine(settings, connections)
    return PipelineContext(settings, engine, Inbox(engine.open_inbox_store()))
