from django.urls import path

from judging.learning import views as learning
from judging.reporting import views as reporting

urlpatterns = [
    path("studies/<slug:slug>/report/", reporting.report, name="report"),
    path("studies/<slug:slug>/report/whole.html", reporting.document, name="report-document"),
    path("studies/<slug:slug>/report/<slug:exhibit>.<slug:suffix>", reporting.report_file, name="report-file"),
    path("studies/<slug:slug>/learning/", learning.learning, name="learning"),
    path("studies/<slug:slug>/learning/<slug:exhibit>.<slug:suffix>", reporting.learning_file, name="learning-file"),
    path("studies/<slug:slug>/learning/recommenders/", learning.recommenders, name="recommenders"),
    path("studies/<slug:slug>/learning/recommenders/change/", learning.change_recommender, name="change-recommender"),
    path("studies/<slug:slug>/learning/patterns/", learning.patterns, name="patterns"),
    path("studies/<slug:slug>/learning/follow-up/", learning.follow_up, name="follow-up"),
]
