"""Read access to attempts and published days."""
