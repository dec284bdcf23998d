"""Reading the dictionary, stop-word and synonym files, in any input encoding."""

from pathlib import Path

from hotwords.errors import InputError, SettingsError
from hotwords.inputs.decoding import BOM, UNDECODABLE_SENTINEL, decode_utf8, read_utf8_chunks
from hotwords.settings import Settings
from hotwords.text.lexicon import Lexicon


def load_lexicon(settings: Settings) -> Lexicon:
    paths = (settings.dictionary, settings.stop_words, settings.synonyms)
    lexicon = Lexicon(*(_read_text(Path(path).expanduser()) if path else "" for path in paths))
    try:
        _ = lexicon.synonyms
    except SettingsError as error:
        raise SettingsError(f"{settings.synonyms}, {error}") from None
    return lexicon


def _read_text(path: Path) -> str:
    try:
        text = decode_utf8(b"".join(read_utf8_chunks(path))).replace(BOM, "")
    except (InputError, OSError, EOFError) as error:
        raise SettingsError(f"{path}: {getattr(error, 'strerror', error)}") from None
    valid_prefix, sentinel, _ = text.partition(UNDECODABLE_SENTINEL)
    if sentinel:
        line_number = valid_prefix.count("\n") + 1
        raise SettingsError(f"{path}, line {line_number}: undecodable bytes; save it as UTF-8")
    return text
