"""The client side of a streaming job: its command, options and monitoring."""
