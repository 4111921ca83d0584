"""Wiring: settings, URLs, the Celery app, the `perito` command and the embedded runtime."""

__version__ = "0.1.0"
