"""Finding secrets in options and URLs, and masking them in text."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

_SECRET_NAME = re.compile(r"pass(?:word|wd|phrase)|pwd|secret|token|credential|[._-]key$", re.I)
_PASSWORD_IN_URL = re.compile(r"://[^/\s:@]*:(\S+)@")
_DELEGATION_TOKEN = re.compile(r"(?<=delegation=)[\w-]+")
_MIN_SECRET_LENGTH = 4


def is_secret_option(name: str, value: object) -> bool:
    """Return whether `name`, or a variable or URL nested in `value`, indicates a secret."""
    nested_names = re.findall(r"([\w.-]+)=", str(value))
    return any(map(_SECRET_NAME.search, [name, *nested_names])) or bool(
        _PASSWORD_IN_URL.search(str(value))
    )


def find_secrets(
    options: Mapping[str, object], server_urls: Iterable[str], webhook_urls: Iterable[str]
) -> list[str]:
    """Return the secret substrings of the arguments, longest first."""
    secrets = {str(value) for name, value in options.items() if is_secret_option(name, value)}
    for url in server_urls:
        secrets.update(_PASSWORD_IN_URL.findall(url))
    for url in webhook_urls:
        # Chat services put their tokens in any component: user, host, path or query.
        secrets.update([url, *_PASSWORD_IN_URL.findall(url), *re.findall(r"[\w%+-]{12,}", url)])
    secrets |= set(map(unquote, secrets))
    maskable = (secret for secret in secrets if len(secret) >= _MIN_SECRET_LENGTH)
    return sorted(maskable, key=len, reverse=True)


def mask_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "***")
    return _DELEGATION_TOKEN.sub("***", text)
