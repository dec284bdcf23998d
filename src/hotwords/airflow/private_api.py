"""Every use of Airflow that is not public API. Check these after an Airflow upgrade.

The imports are local because each works only in some of Airflow's processes, or is slow.
"""

from typing import Any


def mask_connection_secrets(text: str) -> str:
    from airflow.sdk._shared.secrets_masker import redact

    return str(redact(text))


def get_xcom_value(ti_key: Any, key: str) -> Any:
    from airflow.sdk.execution_time.xcom import XCom

    return XCom.get_value(ti_key=ti_key, key=key)


def get_dag_run(dag_id: str, run_id: str) -> Any:
    """A task has no database access, so it sends the message that Airflow's operators send."""
    from airflow.sdk.execution_time import comms, task_runner

    return task_runner.SUPERVISOR_COMMS.send(comms.GetDagRun(dag_id=dag_id, run_id=run_id))


def trigger_dag_run(dag_id: str, run_id: str, conf: dict[str, str]) -> None:
    """Start a run, unless one with `run_id` exists."""
    from airflow.sdk.execution_time import comms, task_runner

    task_runner.SUPERVISOR_COMMS.send(comms.TriggerDagRun(dag_id=dag_id, run_id=run_id, conf=conf))


def is_priority_strategy_registered(class_path: str) -> bool:
    from airflow.plugins_manager import get_priority_weight_strategy_plugins

    return class_path in get_priority_weight_strategy_plugins()


def create_pool_if_missing(name: str, slot_count: int, description: str) -> None:
    """This needs access to Airflow's database."""
    from airflow.models.pool import Pool

    if Pool.get_pool(name) is None:
        Pool.create_or_update_pool(name, slot_count, description, include_deferred=False)


def build_dag_access_dependency(dag_id: str) -> Any:
    """Return a FastAPI dependency that requires the permission to read `dag_id`."""
    from airflow.api_fastapi.core_api.security import requires_access_dag

    return requires_access_dag("GET", param_dag_id=dag_id)
