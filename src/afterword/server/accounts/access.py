"""Who may open a page. A view that says nothing is for admins."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from afterword.server.accounts.models import Role, User
from afterword.server.web.views import error

View = TypeVar("View", bound=Callable[..., Any])


def requires(role: Role, to_change: Role | None = None) -> Callable[[View], View]:
    return lambda view: _marked(view, (role, to_change or role))


def public(view: View) -> View:
    return _marked(view, None)


def _marked(view: View, roles: tuple[Role, Role] | None) -> View:
    vars(view)["roles"] = roles
    return view


def person(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        roles = getattr(view, "roles", (Role.ADMIN, Role.ADMIN))
        # The API has its own gate, `KeyAuth`.
        if roles is None or (request.resolver_match and request.resolver_match.namespace == "api"):
            return None
        if not request.user.is_authenticated:
            if "HX-Request" in request.headers:
                return HttpResponse(status=401, headers={"HX-Redirect": reverse("login")})
            return redirect_to_login(request.get_full_path())
        needed = roles[0] if request.method in ("GET", "HEAD") else roles[1]
        if person(request).role < needed:
            advice = f"This needs the role {needed.label}. An admin can change your role."
            return error(request, 403, "forbidden", "You don't have access", advice)
        return None
