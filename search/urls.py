from django.urls import include, path

from search.views import api, directory, experiments, feedback, finding

console = [
    path("", finding.search, name="search"),
    path("suggestions", finding.suggestions, name="search-suggestions"),
    path("reviewers/", finding.reviewers, name="reviewers"),
    path("tags/<slug:tag>/", finding.tag, name="search-tag"),
    path("researchers/<int:researcher_id>/", finding.similar, name="similar"),
    path("lists/<int:listing_id>/", feedback.change_listing, name="change-listing"),
    path("experiments/", experiments.experiment_list, name="experiments"),
    path("experiments/export/<slug:kind>", experiments.export, name="export-experiments"),
    path("experiments/<int:experiment_id>/", experiments.experiment, name="experiment"),
    path("experiments/<int:experiment_id>/labels/", experiments.labelling, name="labelling"),
    path("experiments/<int:experiment_id>/change/", experiments.change_experiment, name="change-experiment"),
    path("experiments/<int:experiment_id>/export/<slug:kind>", experiments.export, name="export-experiment"),
]
public = [
    path("", directory.people, name="directory"),
    path("people/<slug:handle>/", directory.person, name="directory-person"),
    path("tags/", directory.tags, name="directory-tags"),
    path("tags/<slug:tag>/", directory.tag, name="directory-tag"),
    path("api/researchers", api.researchers, name="api-researchers"),
    path("api/researchers/<slug:handle>", api.researcher, name="api-researcher"),
    path("api/tags", api.tags, name="api-tags"),
    path("api/areas", api.areas, name="api-areas"),
    path("api/suggestions", api.suggestions, name="api-suggestions"),
]
urlpatterns = [
    path("studies/<slug:slug>/search/", include(console)),
    path("directory/<slug:slug>/", include(public)),
]
