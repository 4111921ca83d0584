from django.urls import include, path

from expertise.views import enriching, importing

of_study = [
    path("import/", importing.import_page, name="import"),
    path("import/upload/", importing.upload, name="upload"),
    path("import/works/", importing.fetch_works, name="fetch-works"),
    path("import/roster/", importing.fetch_roster, name="fetch-roster"),
    path("import/review/", importing.review, name="review"),
    path("import/<int:import_id>/", importing.report, name="import-report"),
    path("enrich/", enriching.enrich, name="enrich"),
    path("enrich/suggestions/", enriching.suggestions, name="suggestions"),
    path("enrich/little-text/", enriching.thin, name="little-text"),
    path("publications/<int:publication_id>/", enriching.publication, name="publication"),
]

urlpatterns = [path("studies/<slug:slug>/", include(of_study))]
