from django.contrib.auth import views
from django.urls import path, reverse_lazy

urlpatterns = [
    path("sign-in/", views.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", views.LogoutView.as_view(), name="sign-out"),
    path(
        "welcome/<uidb64>/<token>/",
        views.PasswordResetConfirmView.as_view(
            template_name="accounts/welcome.html",
            post_reset_login=True,
            post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
            success_url=reverse_lazy("studies"),
        ),
        name="welcome",
    ),
    path(
        "password/",
        views.PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("studies")),
        name="password",
    ),
]
