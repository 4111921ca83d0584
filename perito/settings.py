"""One strict settings file. Everything that varies comes from the environment: see docs/operating.md."""

import os
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import django_stubs_ext

from perito import __version__, environment

django_stubs_ext.monkeypatch()

VERSION = __version__
HOME = environment.home()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = environment.secret_key(HOME)
BASE_URL = environment.base_url()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(BASE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [BASE_URL] if BASE_URL else []

BEHIND_PROXY = BASE_URL.startswith("https:")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_PROXY else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_PROXY
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_PROXY
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_PROXY else 0
SECURE_REDIRECT_EXEMPT = ["^health$"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "perito",
    "expertise",
    "judging",
    "search",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "perito.middleware.PrivatePages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "perito.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATIC_ROOT = HOME / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

EMBEDDED_POSTGRES = not environment.text("PERITO_DATABASE_URL")
DATABASE = environment.database(HOME)
DATABASES = {
    "default": {**DATABASE, "ENGINE": "django.db.backends.postgresql", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_CLIENT_IP_CALLABLE = "expertise.limits.client_address"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt", "Português"), ("es", "Español")]
LOCALE_PATHS = [PACKAGE.parent / "judging" / "locale"]
TIME_ZONE = "UTC"

globals().update(environment.email())
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = environment.text("PERITO_EMAIL_FROM")
EMAILS_PER_MINUTE = environment.count("PERITO_EMAILS_PER_MINUTE", 30)
EMAILS_PER_DAY = environment.count("PERITO_EMAILS_PER_DAY", 2000)

WORKERS = environment.count("PERITO_WORKERS", max(2, min(os.cpu_count() or 1, 8)))
BROKER_URL = environment.url("PERITO_BROKER_URL", "redis", "rediss") or "sqla+postgresql+psycopg2://?" + urlencode(
    {
        **DATABASE.get("OPTIONS", {}),
        **{key.lower(): DATABASE[key] for key in ("HOST", "PORT", "USER", "PASSWORD") if DATABASE.get(key)},
        "dbname": DATABASE["NAME"],
    }
)

SEARXNG_URL = environment.url("PERITO_SEARXNG_URL", "https", "http").rstrip("/")
CROSSREF_URL = environment.url("PERITO_CROSSREF_URL", "https", "http") or "https://api.crossref.org"
OPENALEX_URL = environment.url("PERITO_OPENALEX_URL", "https", "http") or "https://api.openalex.org"
ORCID_URL = environment.url("PERITO_ORCID_URL", "https", "http") or "https://pub.orcid.org/v3.0"
EUROPEPMC_URL = (
    environment.url("PERITO_EUROPEPMC_URL", "https", "http") or "https://www.ebi.ac.uk/europepmc/webservices/rest"
)
OPENALEX_KEY = environment.text("PERITO_OPENALEX_KEY")
CONTACT_EMAIL = environment.text("PERITO_CONTACT_EMAIL")

# What the lower layers call without importing the higher ones.
SERVICES = "perito.runtime.services"
CELERY_APP = "perito.celery.app"
JUDGMENT_IMPORTER = "judging.importing.import_judgments"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"tokenless": {"()": "perito.logs.TokenlessFormatter", "fmt": "%(asctime)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "tokenless"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
