"""The public Python functions. Keyword arguments that are not listed are settings.

The functions import `analysis` and `learning` when called, so that `extract` does not load them.
"""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import polars as pl

from hotwords.analysis.defaults import (
    DEFAULT_BASELINE_DAYS,
    DEFAULT_HISTORY_DAYS,
    DEFAULT_ROW_LIMIT,
)
from hotwords.errors import SettingsError
from hotwords.inputs.arguments import FileOrFrame, Texts, list_input_paths, open_inputs
from hotwords.inputs.frames import Frame
from hotwords.model.days import DayArgument, get_yesterday, parse_optional_day
from hotwords.operations.status import list_statuses
from hotwords.outputs.destinations import open_output
from hotwords.outputs.format_selection import select_format
from hotwords.outputs.keyword_formats import (
    KEYWORD_FORMATS,
    KeywordSelection,
    MapBatches,
    collect_keywords,
    write_keywords,
)
from hotwords.pipeline.context import create_context
from hotwords.pipeline.day_run import DayRun, Outcome
from hotwords.pipeline.extract import open_extraction
from hotwords.pipeline.importing import import_into_inbox
from hotwords.pipeline.keyword_extractor import KeywordExtractor as KeywordExtractor
from hotwords.settings import load_settings
from hotwords.utils.threads import map_in_threads

if TYPE_CHECKING:
    from hotwords.analysis.queries import Query

type File = str | os.PathLike[str]
type Input = FileOrFrame | Iterable[FileOrFrame]


@overload
def extract(*files: Input, output: None = None, **options: Any) -> pl.DataFrame: ...
@overload
def extract(*files: Input, output: File, **options: Any) -> None: ...
def extract(
    *files: Input,
    output: File | None = None,
    texts: Texts | Frame | None = None,
    format: str | None = None,
    top: int | None = None,
    all_words: bool = False,
    rejects: File | None = None,
    history_days: int | None = None,
    **settings: Any,
) -> pl.DataFrame | None:
    """Extract keywords from `files` or from `texts`: a list, or a mapping from id to text.

    A polars or pandas frame is read like a file.
    Returns the columns of the table `comment_keywords`, or writes `output` and returns None.
    With `history_days`, the frequencies are those of the latest published days.
    """
    selection = KeywordSelection(top, all_words)
    loaded_settings = load_settings(**settings)
    if output and rejects and Path(output).resolve() == Path(rejects).resolve():
        raise SettingsError(f"the output and the rejects are both {output}; give a file for each")
    rejects_path = Path(rejects) if rejects else None
    with open_inputs(files, texts) as (paths, texts):
        extraction = open_extraction(
            paths,
            texts,
            loaded_settings,
            rejects_path=rejects_path,
            history_days=history_days,
            keywords_only=not all_words,
        )
        input_paths = list_input_paths(paths, loaded_settings)
        return _output_keywords(extraction, selection, output, format, input_paths)


def show(
    day: DayArgument = None,
    *,
    output: File | None = None,
    format: str | None = None,
    top: int | None = None,
    all_words: bool = False,
    **settings: Any,
) -> pl.DataFrame | None:
    """Return or write the keywords of a published day, by default the latest, like `extract`."""
    warehouse = create_context(load_settings(**settings)).warehouse
    batches = warehouse.require_day(parse_optional_day(day)).read_keywords()
    source = nullcontext(partial(map_in_threads, items=batches))
    return _output_keywords(source, KeywordSelection(top, all_words), output, format, [])


def _output_keywords(
    source: AbstractContextManager[MapBatches],
    selection: KeywordSelection,
    output: File | None,
    requested_format: str | None,
    input_paths: list[Path],
) -> pl.DataFrame | None:
    if output is None:
        with source as map_batches:
            return collect_keywords(map_batches, selection)
    format_name = select_format(requested_format, Path(output), KEYWORD_FORMATS, default="tsv")
    # The output is opened first, so that an invalid path fails before the input is read.
    with open_output(Path(output), input_paths) as stream, source as map_batches:
        write_keywords(map_batches, selection, stream, format_name)
    return None


def run(day: DayArgument = None, *, force: bool = False, **settings: Any) -> Outcome:
    """Run and publish a day, by default yesterday."""
    context = create_context(load_settings(**settings))
    run_day = parse_optional_day(day) or get_yesterday(context.settings.zone)
    return DayRun(context, run_day, force).run_stages()


def status(first: DayArgument = None, last: DayArgument = None, **settings: Any) -> pl.DataFrame:
    """Return each day's `state` (published, stale, failed or missing), `comments` and `why`."""
    context = create_context(load_settings(**settings))
    statuses = list_statuses(context, parse_optional_day(first), parse_optional_day(last))
    schema = {"day": pl.Date, "state": pl.String, "comments": pl.Int64, "why": pl.String}
    return pl.DataFrame(statuses, schema, orient="row")


def import_files(*files: Input, **settings: Any) -> dict[date, int]:
    """Split history exports into inbox days, and return the comment count of each day."""
    context = create_context(load_settings(**settings))
    with open_inputs(files) as (paths, _):
        return import_into_inbox(context, paths)


def _run_query(
    query: Query, settings: dict[str, Any], *, output: File | None = None, **arguments: Any
) -> pl.DataFrame:
    """Return the rows of `query`. `output` gets the result in the command's default format."""
    from hotwords.analysis.queries import write_result

    result = query(create_context(load_settings(**settings)), **arguments)
    if output is not None:
        write_result(result, Path(output))
    return result.to_frame()


def top(
    day: DayArgument = None,
    *,
    first: DayArgument = None,
    last: DayArgument = None,
    topic: str | int | None = None,
    limit: int = DEFAULT_ROW_LIMIT,
    **settings: Any,
) -> pl.DataFrame:
    """Return the top words of `day`, by default the latest, or of the days `first` to `last`."""
    from hotwords.analysis.top import query_top_words

    return _run_query(
        query_top_words, settings, day=day, first=first, last=last, topic=topic, limit=limit
    )


def trending(
    day: DayArgument = None,
    *,
    topic: str | int | None = None,
    days: int = DEFAULT_BASELINE_DAYS,
    limit: int = DEFAULT_ROW_LIMIT,
    **settings: Any,
) -> pl.DataFrame:
    """Return the words that rose on `day`, by default the latest, against `days` earlier days."""
    from hotwords.analysis.trending import query_trending_words

    return _run_query(query_trending_words, settings, day=day, topic=topic, days=days, limit=limit)


def explain(
    day: DayArgument = None,
    *,
    id: str | int | None = None,
    word: str | None = None,
    topic: str | int | None = None,
    days: int = DEFAULT_HISTORY_DAYS,
    **settings: Any,
) -> pl.DataFrame:
    """Return the word scores of the comment `id`, or the counts of `word` over `days` days."""
    from hotwords.analysis.explain import query_explanation

    return _run_query(
        query_explanation, settings, day=day, id=id, word=word, topic=topic, days=days
    )


def report(day: DayArgument = None, *, output: File | None = None, **settings: Any) -> pl.DataFrame:
    """Return the rows of the report on `day`, each with its `section`. `output` gets the HTML."""
    from hotwords.analysis.report import query_report

    return _run_query(query_report, settings, output=output, day=day)


def idf(
    day: DayArgument = None,
    *,
    first: DayArgument = None,
    last: DayArgument = None,
    output: File | None = None,
    **settings: Any,
) -> pl.DataFrame:
    """Return each word's `df` and `idf`. `output` gets a table for `jieba.analyse.set_idf_path`."""
    from hotwords.analysis.idf import query_idf

    return _run_query(query_idf, settings, output=output, day=day, first=first, last=last)


def learn(
    *files: Input,
    output: File | None = None,
    texts: Texts | Frame | None = None,
    **settings: Any,
) -> pl.DataFrame:
    """Find the names, slang and phrases that the dictionary splits, in `files` or in `texts`.

    Returns the new entries, best first: `word`, `frequency`, `class`, `texts` and `reason`.
    `output` gets a dictionary in jieba's format: the lines of `dictionary`, then the new entries.
    """
    from hotwords.learning.dictionary import learn_dictionary

    output_path = None if output is None else Path(output)
    loaded_settings = load_settings(**settings)
    with open_inputs(files, texts) as (paths, texts):
        return learn_dictionary(paths, texts, loaded_settings, output_path)
