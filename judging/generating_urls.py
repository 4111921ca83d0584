from django.urls import path

from judging.generating import views

urlpatterns = [
    path("studies/<slug:slug>/generate/", views.generate, name="generate"),
]
