"""The node side of a streaming job, used by the scripts in mr_scripts/."""
