"""Running days without Airflow, status, cleanup, health checks and alert delivery."""
