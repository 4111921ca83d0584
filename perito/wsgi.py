import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perito.settings")
application = get_wsgi_application()
# Every view is imported before the first request, and the collector never walks any of that again.
get_resolver().check()
gc.freeze()
# A search makes many thousands of short-lived rows, and few cycles.
gc.set_threshold(20_000)
