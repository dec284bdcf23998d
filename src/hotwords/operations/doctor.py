"""The health checks of an installation, each with a remediation."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from hotwords.engines.protocol import HealthCheck
from hotwords.errors import InputError, SettingsError, TransientError, format_error
from hotwords.inputs import is_input
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.operations.alerts import send_message
from hotwords.pipeline.context import PipelineContext, create_context
from hotwords.pipeline.inbox import Inbox
from hotwords.settings import Settings, load_settings
from hotwords.text.lexicon_checks import warn_of_unmatchable_words


class CheckResult(NamedTuple):
    name: str
    state: Literal["ok", "FAILED", "skipped"]
    detail: str
    remediation: str = ""


def run_health_checks(*, send_test_alert: bool = False) -> Iterator[CheckResult]:
    """Run the checks in order, skipping those whose dependencies did not pass."""
    try:
        context = create_context(load_settings())
    except SettingsError as error:
        remediation = "Correct it in the environment or in hotwords.toml."
        yield CheckResult("settings", "FAILED", str(error), remediation)
        return
    settings = context.settings
    yield CheckResult("settings", "ok", f"engine {settings.engine}, time zone {settings.timezone}")
    failed_names: set[str] = set()
    for check in _list_checks(context, send_test_alert):
        if failed_dependencies := sorted(failed_names.intersection(check.dependencies)):
            failed_names.add(check.name)
            yield CheckResult(check.name, "skipped", f"needs {' and '.join(failed_dependencies)}")
            continue
        try:
            yield CheckResult(check.name, "ok", check.function())
        except Exception as error:
            failed_names.add(check.name)
            detail = settings.redact_text(format_error(error))
            yield CheckResult(check.name, "FAILED", detail, check.remediation)


def _list_checks(context: PipelineContext, send_test_alert: bool) -> list[HealthCheck]:
    settings = context.settings
    store_check, *service_checks = context.engine.list_health_checks(
        partial(load_lexicon, settings)
    )
    return [
        HealthCheck(
            "dictionary",
            partial(_check_lexicon, settings),
            "Point HOTWORDS_DICTIONARY, HOTWORDS_STOP_WORDS and HOTWORDS_SYNONYMS at valid files.",
        ),
        store_check,
        HealthCheck(
            "inbox",
            partial(_check_inbox, context.inbox),
            "Put each day's files in a readable INBOX/YYYY-MM-DD/, or use `hotwords import`.",
            dependencies=(store_check.name,) if settings.is_inbox_on_hdfs else (),
        ),
        *service_checks,
        HealthCheck(
            "alerts",
            partial(_check_alerts, settings, send_test_alert),
            "Give HOTWORDS_ALERT_URLS as Apprise URLs, and check that the service is reachable.",
        ),
    ]


def _check_lexicon(settings: Settings) -> str:
    lexicon = load_lexicon(settings)
    warn_of_unmatchable_words(lexicon)
    return (
        f"{len(lexicon.entries):,} entries, {len(lexicon.stop_words):,} stop words and "
        f"{len(lexicon.synonyms):,} synonyms added"
    )


def _check_inbox(inbox: Inbox) -> str:
    store, days = inbox.store, inbox.list_days()
    if store.get_info("") is None:
        raise InputError(f"{store.get_location('')} does not exist")
    names = {entry.name for entry in store.list_directory("") if is_input(entry.name)}
    ignored_names = sorted(names - set(map(str, days)))
    if ignored_names and not days:
        location = store.get_location(ignored_names[0])
        raise InputError(f"{location} is not a YYYY-MM-DD directory, so it is never read")
    for file in inbox.list_input_files(days[-1]) if days else ():
        with store.fetch_file(f"{days[-1]}/{file.name}") as path:
            path.open("rb").close()
    suffix = f"; never read: {', '.join(ignored_names[:5])}" if ignored_names else ""
    return f"{len(days)} days in {store.get_location('')}{suffix}"


def _check_alerts(settings: Settings, send_test_alert: bool) -> str:
    import apprise

    if not settings.alert_urls:
        if send_test_alert:
            raise SettingsError("HOTWORDS_ALERT_URLS is not set")
        return "none set: nobody is notified of a failure (HOTWORDS_ALERT_URLS)"
    for number, url in enumerate(settings.alert_urls, 1):
        if not apprise.Apprise().add(url):
            raise SettingsError(f"Apprise cannot parse URL {number}")
    if not send_test_alert:
        return f"URLs: {len(settings.alert_urls)}; --test-alert tries them"
    body = "`hotwords doctor` sent this. Nothing is wrong."
    if not send_message(settings, "hotwords: test alert", body):
        raise TransientError("the test alert was not delivered")
    return f"URLs: {len(settings.alert_urls)}; sent"
