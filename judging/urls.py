from django.urls import include, path

from judging.console import studies

urlpatterns = [
    path("", include("judging.form.urls")),
    path("", studies.study_list, name="studies"),
    path("studies/<slug:slug>/", studies.overview, name="study"),
    path("studies/<slug:slug>/jobs/<int:job_id>/", studies.job_progress, name="job"),
    path("studies/<slug:slug>/jobs/<int:job_id>/cancel/", studies.cancel_job, name="cancel-job"),
]
