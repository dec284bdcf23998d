"""The archive that nodes need in addition to Python: code, libraries and the lexicon."""

import hashlib
import logging
import py_compile
import sys
import tarfile
from functools import cache
from importlib import metadata
from pathlib import Path

from hotwords.storage.hdfs import HdfsFileStore
from hotwords.text.lexicon import Lexicon
from hotwords.utils.package_data import PACKAGE_DIRECTORY, get_package_data_directory
from hotwords.utils.temporary_files import create_temporary_directory

log = logging.getLogger(__name__)

BUNDLE_DIRECTORY = "bundles"
# The allow-list, as glob patterns relative to the package. These files must run on Python 3.11
# and import only each other; pyproject.toml has the matching ruff target and import contract.
NODE_PATHS = (
    "__init__.py",
    "errors.py",
    "engines/__init__.py",
    "engines/job_output.py",
    "engines/scoring.py",
    "engines/hadoop/__init__.py",
    "engines/hadoop/task/*.py",
    "model/__init__.py",
    "model/part_files.py",
    "model/score_format.py",
    "model/tables.py",
    "text/*.py",
    "text/data/*",
    "tfidf/**/*.py",
    "tfidf/salience/parameters.json",
    "utils/__init__.py",
    "utils/series.py",
    "utils/tsv.py",
)
# These have abi3 wheels, which run on Python 3.11 and later. Polars loads any installed runtime.
_LIBRARIES = ("polars", "polars-runtime-32", "polars-runtime-64", "polars-runtime-compat", "rjieba")


def get_bundle_path(lexicon: Lexicon) -> str:
    """Return a content-addressed path, so that the bundle is uploaded and unpacked only once."""
    content = b"\0".join([_compute_code_digest(), *lexicon.to_snapshot().values()])
    return f"{BUNDLE_DIRECTORY}/{hashlib.sha256(content).hexdigest()[:20]}.tgz"


def upload_bundle(store: HdfsFileStore, lexicon: Lexicon) -> None:
    path = get_bundle_path(lexicon)
    if store.get_info(path):
        return
    log.info("packing %s for the nodes", store.get_location(path))
    with create_temporary_directory() as directory:
        archive_path = _build_archive(directory, lexicon)
        # YARN fails a job whose archive is modified, so a concurrent upload must not be replaced.
        with store.acquire_lock("bundles"):
            if not store.get_info(path):
                store.upload_file(archive_path, path)


def list_project_files() -> dict[str, Path]:
    """Return this project's files in the bundle, by archive name."""
    scripts = get_package_data_directory("mr_scripts").glob("*.py")
    files = {f"mr_scripts/{path.name}": path for path in scripts}
    for pattern in NODE_PATHS:
        for path in PACKAGE_DIRECTORY.glob(pattern):
            files[f"hotwords/{path.relative_to(PACKAGE_DIRECTORY)}"] = path
    return dict(sorted(files.items()))


def _list_library_files() -> list[metadata.PackagePath]:
    distributions = (match for name in _LIBRARIES for match in metadata.distributions(name=name))
    files = (file for distribution in distributions for file in distribution.files or ())
    return sorted({file for file in files if file.hash and ".." not in file.parts})


@cache
def _compute_code_digest() -> bytes:
    digest = hashlib.sha256(sys.implementation.cache_tag.encode())
    for name, path in list_project_files().items():
        digest.update(name.encode() + path.read_bytes())
    for file in _list_library_files():  # The installer has already hashed these.
        digest.update(f"{file} {file.hash and file.hash.value}".encode())
    return digest.digest()


def _build_archive(directory: Path, lexicon: Lexicon) -> Path:
    files = list_project_files()
    files |= {str(file): Path(str(file.locate())) for file in _list_library_files()}
    for name, content in lexicon.to_snapshot().items():
        files[name] = directory / name
        files[name].write_bytes(content)

    def set_public_mode(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(mode=0o755, deep=False)

    archive_path, bytecode_path = directory / "bundle.tgz", directory / "bytecode"
    with tarfile.open(archive_path, "w:gz", compresslevel=1, dereference=True) as archive:
        for name, path in files.items():
            archive.add(path, name, filter=set_public_mode)
            # The distributed cache is read-only, so each task would otherwise compile polars.
            if name.endswith(".py"):
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile(
                    str(path), str(bytecode_path), name, doraise=True, invalidation_mode=mode
                )
                archive.add(bytecode_path, _get_bytecode_name(name), filter=set_public_mode)
    return archive_path


def _get_bytecode_name(source_name: str) -> str:
    # importlib's cache_from_source would apply this process's PYTHONPYCACHEPREFIX.
    path = Path(source_name)
    return str(path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc")
