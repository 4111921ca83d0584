from django.urls import include, path

from perito.health import health

urlpatterns = [
    path("", include("judging.urls")),
    path("", include("judging.generating_urls")),
    path("", include("judging.findings_urls")),
    path("", include("expertise.views.accounts")),
    path("", include("expertise.urls")),
    path("", include("search.urls")),
    path("health", health, name="health"),
]
