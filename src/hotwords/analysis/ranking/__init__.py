"""From scored words to the result rows of `top` and `trending`."""
