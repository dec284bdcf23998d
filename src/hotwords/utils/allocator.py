"""Allocator settings for the CLI and its workers, which reuse the same memory for each batch.

By default freed pages return to the system immediately, and the resulting page faults take a
tenth of a run. A process that imports hotwords as a library is not reconfigured.
"""

import gc
import os

# Polars' allocator reads its variable on import; the C library reads its own at process start.
_POLARS_VARIABLE = "_RJEM_MALLOC_CONF"
ALLOCATOR_ENVIRONMENT = {
    _POLARS_VARIABLE: "dirty_decay_ms:5000,muzzy_decay_ms:0",
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
}


def configure_allocator() -> None:
    """Configure the current process. This must run before polars is imported."""
    os.environ.setdefault(_POLARS_VARIABLE, ALLOCATOR_ENVIRONMENT[_POLARS_VARIABLE])
    gc.set_threshold(100_000)  # Imports allocate many objects and almost no cyclic garbage.
