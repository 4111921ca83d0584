from django.urls import include, path

from judging.console import downloads, mail, mail_texts, researcher, researchers, responses, settings, studies

of_a_study = [
    path("", studies.overview, name="study"),
    path("jobs/<int:job_id>/", studies.job_progress, name="job"),
    path("jobs/<int:job_id>/cancel/", studies.cancel_job, name="cancel-job"),
    path("researchers/", researchers.researcher_list, name="researchers"),
    path("researchers/<int:researcher_id>/", researcher.researcher, name="researcher"),
    path("researchers/<int:researcher_id>/preview/", researcher.preview, name="preview"),
    path("researchers/<int:researcher_id>/link/", researcher.change_link, name="change-link"),
    path("researchers/<int:researcher_id>/delete/", researcher.delete, name="delete-researcher"),
    path("mail/", mail.mail, name="mail"),
    path("mail/send/", mail.send, name="send-mail"),
    path("mail/control/", mail.control, name="control-mail"),
    path("mail/texts/<slug:kind>/<slug:language>/", mail_texts.mail_text, name="mail-text"),
    path("mail/texts/<slug:kind>/<slug:language>/html/", mail_texts.mail_html, name="mail-html"),
    path("responses/", responses.responses, name="responses"),
    path("exports/", downloads.exports, name="exports"),
    path("settings/", settings.study_settings, name="settings"),
    path("settings/admins/", settings.admins, name="admins"),
    path("settings/log/", settings.log, name="log"),
    path("settings/delete/", settings.deletion, name="deletion"),
]
urlpatterns = [
    path("", include("judging.form.urls")),
    path("", studies.study_list, name="studies"),
    path("studies/<slug:slug>/", include(of_a_study)),
]
