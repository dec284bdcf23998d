"""Operators, sensors, alerts and the plugin's components: the only code that imports Airflow.

The DAG file is parsed again for every task, so the modules that it imports defer importing polars
and the pipeline to the functions that use them.
"""

DAG_ID = "comment_keywords"
