"""Perito's own settings, in a data folder of the test run's and with nothing taken from the developer's shell."""

import os
import tempfile

KEPT = ("PERITO_TEST_DATA", "PERITO_TEST_CHROMIUM")
for name in [name for name in os.environ if name.startswith("PERITO_") and name not in KEPT]:
    del os.environ[name]
os.environ["PERITO_HOME"] = tempfile.mkdtemp(prefix="perito-test-")

from perito.settings import *  # noqa: E402, F403
from perito.settings import HOME, STORAGES  # noqa: E402

BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
(HOME / "static").mkdir()
# A client that a test forgot to point at its own server reaches nothing.
CROSSREF_URL = OPENALEX_URL = ORCID_URL = EUROPEPMC_URL = "http://127.0.0.1:1"
