"""One parser for each input format. `registry` lists them in order of detection."""
