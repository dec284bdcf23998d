"""Write the tables in hotwords/text/data from the installed OpenCC, jieba and Debian packages.

They are copied rather than loaded because OpenCC's wheel supports one Python version, and Hadoop's
nodes may run another. Increment ALGORITHM_VERSION when they change.
"""

import argparse
import re
import subprocess
import tempfile
import unicodedata
from importlib.resources import files
from pathlib import Path

import opencc

DATA_DIRECTORY = Path(__file__).resolve().parent.parent / "src/hotwords/text/data"
_MIN_WORD_FREQUENCY = 10  # Rarer entries of jieba's dictionary include misspellings and fragments.


def read_opencc_table(name: str) -> dict[str, list[str]]:
    """Return the conversions of each string, the default one first."""
    opencc_directory = Path(str(files("opencc"))) / "clib"
    source = opencc_directory / f"share/opencc/{name}.ocd2"
    command = [opencc_directory / "bin/opencc_dict", "-f", "ocd2", "-t", "text"]
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as dump:
        subprocess.run([*command, "-i", source, "-o", dump.name], check=True)
        return {key: values for key, *values in map(str.split, dump)}


def read_jieba_entries() -> list[tuple[str, int, str]]:
    lines = (files("jieba") / "dict.txt").read_text(encoding="utf-8").lower().splitlines()
    return [(word, int(frequency), pos_tag) for word, frequency, pos_tag in map(str.split, lines)]


def build_simplification_tables() -> dict[str, list[str]]:
    """Return the `source TAB simplified` lines of three files.

    traditional.tsv      OpenCC's entries that apply to any text
    ambiguous.tsv        its entries that are valid simplified Chinese too (乾, 打坏)
    ambiguous_words.tsv  the words that determine such a character in any text (乾杯, 萧乾)
    """
    characters, phrases = read_opencc_table("TSCharacters"), read_opencc_table("TSPhrases")
    frequencies = {word: frequency for word, frequency, _ in read_jieba_entries()}
    traditional_characters = {key for key, values in characters.items() if key not in values}
    unambiguous, ambiguous = {}, {}
    for key, (value, *_) in (characters | phrases).items():
        if key == value and len(key) == 1:
            continue
        is_more_frequent = len(key) > 1 and frequencies.get(value, 0) > frequencies.get(key, 0)
        if key == value or is_more_frequent or traditional_characters.intersection(key):
            unambiguous[key] = value
        else:
            ambiguous[key] = value
    ambiguous_characters = {key: value for key, value in ambiguous.items() if len(key) == 1}
    words = find_ambiguous_words(ambiguous_characters, characters, frequencies)
    # OpenCC's own simplified phrases, such as 毕昇, are final.
    words |= {
        value: value
        for value, *_ in phrases.values()
        if not ambiguous_characters.keys().isdisjoint(value)
    }
    return {
        "traditional.tsv": format_table(unambiguous),
        "ambiguous.tsv": format_table(ambiguous),
        "ambiguous_words.tsv": format_table(words),
    }


def find_ambiguous_words(
    ambiguous_characters: dict[str, str],
    conversions: dict[str, list[str]],
    frequencies: dict[str, int],
) -> dict[str, str]:
    """Return the most frequent simplified form of each word that has an ambiguous character."""
    converter = opencc.OpenCC("s2t")
    relevant_characters = {*ambiguous_characters, *ambiguous_characters.values()}
    names = {word for word, _, pos_tag in read_jieba_entries() if pos_tag.startswith("nr")}
    words = {}
    # In ascending frequency, so that the more frequent of two readings of a string wins.
    for word in sorted(frequencies, key=frequencies.__getitem__):
        is_rare = frequencies[word] < _MIN_WORD_FREQUENCY
        if len(word) == 1 or is_rare or relevant_characters.isdisjoint(word):
            continue
        # A name keeps its spelling. jieba also tags many common words of two characters as names.
        if word in names and len(word) > 2 and ambiguous_characters.keys().isdisjoint(word):
            continue
        variant = ""
        for character, traditional in zip(word, converter.convert(word), strict=True):
            # 干 is 乾 in 干杯 but not in 干部. 么 is 麼, of which 麽 is another simplified form.
            forms = conversions.get(traditional, ())
            matches = (form for form in forms if ambiguous_characters.get(form) == character)
            variant += next(matches, character)
        if not ambiguous_characters.keys().isdisjoint(variant):
            words[variant] = word
    return words


def format_table(table: dict[str, str]) -> list[str]:
    """Return `key TAB value` lines, longest first."""
    return [f"{key}\t{table[key]}" for key in sorted(table, key=lambda key: (-len(key), key))]


def build_mixed_words_table() -> list[str]:
    """Return `word TAB pos_tag` lines for jieba's words with a digit, Latin or Greek letter."""
    entries = read_jieba_entries()
    return sorted(
        {f"{word}\t{pos_tag}" for word, _, pos_tag in entries if re.search("[a-z0-9α-ω]", word)}
    )


def build_radicals_table(path: Path) -> list[str]:
    """Return `radical TAB ideograph` lines for the radicals and strokes that NFKC does not map."""
    line_pattern = re.compile(r"^(\w+)(?:\.\.(\w+))? *; (\w+)", re.MULTILINE)
    table = {
        chr(code): chr(int(ideograph, 16))
        for first, last, ideograph in line_pattern.findall(path.read_text(encoding="utf-8"))
        for code in range(int(first, 16), int(last or first, 16) + 1)
        if unicodedata.is_normalized("NFKC", chr(code))
    }
    return format_table(table)


def list_top_level_domains(path: Path) -> list[str]:
    """Return the last label of each public suffix, if it is in ASCII."""
    lines = path.read_text(encoding="utf-8").splitlines()
    labels = {line.rpartition(".")[2] for line in lines if not line.startswith("//")}
    return sorted(label for label in labels if label.isascii() and label.isalpha())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--equivalent-ideographs",
        type=Path,
        default="/usr/share/unicode/EquivalentUnifiedIdeograph.txt",
        help="from the Debian package unicode-data",
    )
    parser.add_argument(
        "--public-suffixes",
        type=Path,
        default="/usr/share/publicsuffix/public_suffix_list.dat",
        help="from the Debian package publicsuffix",
    )
    arguments = parser.parse_args()
    tables = build_simplification_tables() | {
        "mixed_words.tsv": build_mixed_words_table(),
        "radicals.tsv": build_radicals_table(arguments.equivalent_ideographs),
        "top_level_domains.txt": list_top_level_domains(arguments.public_suffixes),
    }
    for name, lines in tables.items():
        (DATA_DIRECTORY / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
