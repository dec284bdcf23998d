"""JSON documents and JSON Lines, including saved API pages."""
