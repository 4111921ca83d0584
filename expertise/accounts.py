"""Admins' accounts. Nobody is ever given a password: each sets their own through a one-time link."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from expertise.errors import Refusal
from expertise.studies import base_url


def find_or_create_admin(name: str, *, operator: bool = False) -> tuple[User, bool]:
    """Also tells whether the admin is new. An operator sees every study."""
    name = name.strip()
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Refusal("An admin's name is an e-mail address, or up to 150 letters, digits and . + - _") from None
    if admin := User.objects.filter(username__iexact=name).first():
        return admin, False
    return User.objects.create_user(name, email=name if "@" in name else "", is_superuser=operator), True


def password_link(admin: User) -> str:
    """It works for three days, and until the password changes."""
    user = urlsafe_base64_encode(str(admin.pk).encode())
    return base_url() + reverse("welcome", args=[user, default_token_generator.make_token(admin)])


def sign_in_advice() -> str:
    operator = User.objects.filter(is_superuser=True).order_by("id").first()
    operator = operator or find_or_create_admin("admin", operator=True)[0]
    if operator.has_usable_password():
        return f"Sign in at {base_url()}{reverse('sign-in')} (`perito admin NAME` resets a forgotten password)."
    return f"Set the first admin's password with this one-time link:\n  {password_link(operator)}"
