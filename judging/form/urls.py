from django.urls import include, path, re_path

from judging.form import links
from judging.form.views import afterwards, autosave, judging, mail

TOKEN = "(?P<token>[0-9a-f]{32})"

personal = [
    path("ratings", autosave.ratings),
    path("", judging.judge),
    path("evidence", judging.evidence),
    path("profile/", afterwards.profile),
    path("profile.txt", afterwards.profile_file),
    path("data.json", afterwards.data_file),
    path("withdraw/", afterwards.leave),
]
urlpatterns = [
    re_path(f"^r/{TOKEN}/", include(personal)),
    re_path(r"^r/(?P<token>[0-9a-fA-F]{32})\W*$", links.mangled),
    re_path("^r(?:/|$)", links.mangled),
    re_path(f"^unsubscribe/{TOKEN}/?$", mail.unsubscribe),
    re_path("^unsubscribe/", links.mangled),
    path("lost-link/", mail.lost_link, name="lost-link"),
]
