"""Concurrency and priority: a pool limits the heavy tasks, and the nightly run goes first."""

import logging
from datetime import UTC, datetime
from typing import Any

from airflow.listeners import hookimpl
from airflow.task.priority_strategy import PriorityWeightStrategy

from hotwords.airflow.private_api import create_pool_if_missing, is_priority_strategy_registered
from hotwords.airflow.schedule import SCHEDULED_RUN_PREFIX
from hotwords.model.days import ONE_DAY
from hotwords.settings import Settings, load_settings

log = logging.getLogger(__name__)

POOL_SLOT_COUNT = 2


class NightlyFirst(PriorityWeightStrategy):
    """Prioritizes the current nightly run, then manual and late runs, then backfills.

    At equal weights Airflow starts the oldest logical date, which would put the nightly run last.
    Airflow's database stores this class's import path, so it must not change.
    """

    def get_weight(self, ti: Any) -> int:
        run_id = ti.run_id or ""  # The DagRun is not stored yet.
        if run_id.startswith(SCHEDULED_RUN_PREFIX):
            due_at = datetime.fromisoformat(run_id.removeprefix(SCHEDULED_RUN_PREFIX))
            # A backfill that reuses an old nightly run keeps that run's id.
            return 3 if datetime.now(UTC) - due_at < ONE_DAY else 1
        return 1 if run_id.startswith("backfill__") else 2


def create_pool() -> None:
    description = "hotwords: days being staged and jobs running at once"
    create_pool_if_missing(load_settings().pool, POOL_SLOT_COUNT, description)


class PoolCreationListener:
    """Creates the pool at startup. Airflow never schedules a task whose pool does not exist."""

    @hookimpl
    def on_starting(self, component: Any) -> None:
        # Only jobs such as the scheduler have this attribute. A task has no database access.
        if hasattr(component, "job_type"):
            try:
                create_pool()
            except Exception:  # Other DAGs depend on this scheduler too.
                log.exception("hotwords could not create its pool")


def build_queueing_arguments(settings: Settings) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the operator arguments for every task, and those for the heavy tasks."""
    # An instance would serialize with its address, and so create a DAG version at every parse.
    class_path = f"{__name__}.{NightlyFirst.__name__}"
    if is_priority_strategy_registered(class_path):
        return {"weight_rule": class_path}, {"pool": settings.pool}
    log.warning("without the hotwords plugin there is no pool, and no priority for the nightly run")
    return {}, {"max_active_tis_per_dag": 1}
