from django.urls import path

from judging.generating import views

urlpatterns = [
    path("studies/<slug:slug>/generate/", views.generate, name="generate"),
    path("studies/<slug:slug>/researchers/<int:researcher_id>/profile/", views.profile, name="profile"),
]
