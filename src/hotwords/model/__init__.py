"""Table schemas, and the records and file formats of a stored day."""
