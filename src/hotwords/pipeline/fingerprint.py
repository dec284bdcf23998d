"""Identifying the input and the settings from which a day was computed."""

import hashlib

import msgspec

from hotwords.model.manifest import ManifestFile, ScoringConfig
from hotwords.settings import Settings
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf import ALGORITHM_VERSION

_FIELD_LABELS = {
    "weighting": "the weighting",
    "dictionary_digest": "the dictionary",
    "stop_words_digest": "the stop words",
    "synonyms_digest": "the synonyms",
    "columns": "the column settings",
    "timezone": "the time zone",
    "algorithm_version": "the algorithm version",
}


def build_scoring_config(settings: Settings, lexicon: Lexicon) -> ScoringConfig:
    # The digests cover the parsed entries, so a change of encoding or line ending has no effect.
    return ScoringConfig(
        weighting=settings.weighting,
        dictionary_digest=_hash_value(lexicon.entries),
        stop_words_digest=_hash_value(lexicon.stop_words),
        columns=settings.columns,
        timezone=settings.timezone,
        algorithm_version=ALGORITHM_VERSION,
        synonyms_digest=_hash_value(lexicon.synonyms) if lexicon.synonyms else "",
    )


def compute_fingerprint(files: list[ManifestFile], config: ScoringConfig) -> str:
    return _hash_value([[(file.name, file.digest) for file in files], config])


def describe_config_changes(old: ScoringConfig, new: ScoringConfig) -> list[str]:
    return [
        f"{label} changed"
        for name, label in _FIELD_LABELS.items()
        if getattr(old, name) != getattr(new, name)
    ]


def _hash_value(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]
