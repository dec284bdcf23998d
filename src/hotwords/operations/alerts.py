"""Delivering alerts through Apprise."""

import logging
from collections.abc import Callable

from hotwords.pipeline.alert_messages import Alert
from hotwords.settings import Settings

log = logging.getLogger(__name__)


def send_alert(
    settings: Settings, alert: Alert, redact_text: Callable[[str], str] | None = None
) -> bool:
    """Log and deliver `alert`. `redact_text` may mask more than the secrets of `settings`."""
    title, body = map(redact_text or settings.redact_text, alert.format_message())
    log.warning("%s\n%s", title, body)
    return send_message(settings, title, body)


def send_message(settings: Settings, title: str, body: str) -> bool:
    """Redact and deliver a message. Return whether every URL in `alert_urls` accepted it."""
    import apprise

    # Apprise's log lines may contain a URL's token, or a response that echoes it.
    logging.getLogger("apprise").disabled = True
    title, body = settings.redact_text(title), settings.redact_text(body)
    is_delivered = True
    for number, url in enumerate(settings.alert_urls, 1):
        try:
            service = apprise.Apprise()
            if not service.add(url):
                reason = "Apprise cannot parse the URL"
            elif service.notify(body, title, notify_type="failure", body_format="text"):
                continue
            else:
                reason = "the service did not respond, or rejected the request"
        except Exception as error:
            reason = type(error).__name__
        scheme = url.partition("://")[0] if "://" in url else "?"
        log.error("the alert was not delivered to URL %d (%s://…): %s", number, scheme, reason)
        is_delivered = False
    return is_delivered
