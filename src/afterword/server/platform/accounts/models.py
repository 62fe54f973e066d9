import hashlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class Role(models.IntegerChoices):
    VIEWER = 1
    EDITOR = 2
    ADMIN = 3


class Scope(models.TextChoices):
    INGEST = "ingest", "Ingest only"
    TEST = "test", "Tests only"
    READ = "read"
    ADMIN = "admin"


def new_token(prefix: str = "") -> tuple[str, str]:
    """Return a secret to show once, and its digest to store."""
    token = prefix + secrets.token_urlsafe(32)
    return token, digest(token)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class User(AbstractBaseUser):
    # The first admin arrives by a link from the terminal, and has no email until they set one.
    email = models.EmailField(unique=True, null=True)
    name = models.CharField(max_length=100, blank=True)
    role = models.SmallIntegerField(choices=Role)
    chose_own_email = models.BooleanField(default=False)  # If so, the email is unverified.

    objects = BaseUserManager()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email or "Admin"

    @property
    def signature(self) -> str:
        """The name with the email address, so that an auditor can tell namesakes apart."""
        return f"{self.name} ({self.email})" if self.name and self.email else str(self)

    @property
    def can_edit(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN


class Link(models.Model):
    """A link that works once."""

    class Purpose(models.TextChoices):
        LOGIN = "login"
        JOIN = "join"  # Sets a password: an invitation, or a reset when it has a user.

    purpose = models.CharField(max_length=10, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    # Removing an admin deletes their invitations, which they could otherwise use to get back in.
    invited_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    email = models.EmailField(blank=True)
    role = models.SmallIntegerField(choices=Role, default=Role.VIEWER)
    expires_at = models.DateTimeField()


class LoginAttempt(models.Model):
    """A login that has not succeeded."""

    email = models.CharField(max_length=320, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True)


class ApiKey(models.Model):
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=8)  # Its first characters, to tell keys apart.
    scope = models.CharField(max_length=10, choices=Scope)
    agent_id = models.CharField(max_length=100, blank=True)  # Empty for all agents.
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
