import logging
import re

SECRETS = re.compile(r"(/r/|/unsubscribe/|/welcome/|api_key=)[^\s&\"']+")


class TokenlessFormatter(logging.Formatter):
    """A personal link is a credential, so it is cut from messages and tracebacks alike."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(r"\1…", super().format(record))
