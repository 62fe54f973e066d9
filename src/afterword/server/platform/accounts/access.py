"""Checks who may open a page. A view without `@requires` or `@public` is for admins only."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch, resolve, reverse
from django.utils.deprecation import MiddlewareMixin

from afterword.server.platform.accounts.models import Role, User
from afterword.server.platform.web.unsaved import not_saved, sent_values
from afterword.server.platform.web.views import error

View = TypeVar("View", bound=Callable[..., Any])


def requires(role: Role, to_change: Role | None = None) -> Callable[[View], View]:
    """Require `role` to see the page, and `to_change`, if given, for methods other than GET and HEAD."""
    return lambda view: _with_roles(view, (role, to_change or role))


def public(view: View) -> View:
    return _with_roles(view, None)


def _with_roles(view: View, roles: tuple[Role, Role] | None) -> View:
    vars(view)["roles"] = roles
    return view


def may_open(user: User, url: str) -> bool:
    roles = _roles_for(resolve(url))
    return roles is None or user.role >= roles[0]


def _roles_for(match: ResolverMatch) -> tuple[Role, Role] | None:
    """Return the roles needed to see and to change a page, or None. `KeyAuth` checks the API's requests."""
    return None if match.namespace == "api" else getattr(match.func, "roles", (Role.ADMIN, Role.ADMIN))


def person(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        assert request.resolver_match
        if (roles := _roles_for(request.resolver_match)) is None:
            return None
        if not request.user.is_authenticated:
            return _ask_to_log_in(request)
        needed = roles[0] if request.method in ("GET", "HEAD") else roles[1]
        if person(request).role < needed:
            advice = f"This needs the role {needed.label}. An admin can change your role."
            return error(request, 403, "forbidden", "You don't have access", advice)
        return None


def _ask_to_log_in(request: HttpRequest) -> HttpResponse:
    """Redirects to the login page, unless that would lose a form's values."""
    if request.path == reverse("logout"):  # Don't send the person back to log out after their next login.
        return redirect_to_login("/")
    is_htmx = "HX-Request" in request.headers
    if not is_htmx and not sent_values(request) and not request.FILES:
        return redirect_to_login(request.get_full_path())
    advice = "Nothing was saved, and what you entered is still here. Log in, come back, and send it again."
    response = not_saved(
        request, 401, "Your login has ended", advice, button="Send it again", needs_login=True
    )
    if is_htmx:
        response["HX-Redirect"] = reverse("login")  # `forms.js` follows it only if nothing was typed.
    return response
