"""The pages for logging in and out, accepting an invitation, one's own account, and other people's."""

from datetime import timedelta

from django.contrib import auth, messages
from django.contrib.auth.signals import user_login_failed
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST

from afterword.server.platform.accounts import links, sign_on
from afterword.server.platform.accounts.access import person, public, requires
from afterword.server.platform.accounts.forms import AccountForm, InvitationForm, JoinForm, LoginForm
from afterword.server.platform.accounts.models import Link, LoginAttempt, Role, User
from afterword.server.platform.hooks import Hook
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.platform.web.forms import mark_unchanged, posted, render_form
from afterword.server.platform.web.views import error

before_removal: Hook[[list[User]]] = Hook()


@public
def login(request: HttpRequest) -> HttpResponse:
    form, status = LoginForm(posted(request)), 200
    if form.is_valid() and not sign_on.passwords_are_off():
        email = form.cleaned_data["email"]
        if not admit(email, request.META.get("REMOTE_ADDR", "")):
            form.add_error(None, "Too many attempts. Try again in 15 minutes.")
            status = 429
            user_login_failed.send(__name__, credentials={"email": email}, request=request, throttled=True)
        elif user := auth.authenticate(request, **form.cleaned_data):
            reset(email)
            auth.login(request, user)
            return redirect(next_page(request))
        else:
            form.add_error(None, "The email or the password is wrong.")
    context = {"form": form, "first": links.needs_login_link(), "provider": sign_on.provider()}
    return render(request, "accounts/login.html", context, status=status)


def next_page(request: HttpRequest) -> str:
    path = request.GET.get("next", "")
    return path if path[:1] == "/" and url_has_allowed_host_and_scheme(path, None) else "/"


@requires(Role.VIEWER)
@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("login")


@public
@require_GET
def login_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find_link(Link.Purpose.LOGIN, token)
    if link and links.use(link):
        auth.login(request, link.user)
    elif not request.user.is_authenticated:
        return _link_expired(request, "Run “afterword login” where the server runs for a new one.")
    return redirect("/")


@public
def join_link(request: HttpRequest, token: str) -> HttpResponse:
    """Set a password. Only a POST uses the link up, so a link preview in chat or email does no harm."""
    link = links.find_link(Link.Purpose.JOIN, token)
    if not link or (not link.user and User.objects.filter(email=link.email).exists()):
        return _link_expired(request, "Ask an admin for a new one.")
    user = link.user or User(email=link.email, role=link.role)
    form = JoinForm(posted(request), initial={"name": user.name})
    if form.is_valid() and not sign_on.passwords_are_off() and links.use(link):
        user.name = form.cleaned_data["name"]
        user.set_password(form.cleaned_data["password"])
        user.save(update_fields=["name", "password"] if link.user else None)
        reset(link.email)
        auth.login(request, user)
        return redirect("/")
    if provider := sign_on.provider():
        request.session[sign_on.OPENED_LINK] = link.digest
    return render_form(request, "accounts/join.html", {"form": form, "link": link, "provider": provider})


@requires(Role.VIEWER)
def account(request: HttpRequest) -> HttpResponse:
    user = person(request)
    stored = User.objects.filter(pk=user.pk).values("name", "email")
    edit = Edit(posted(request), lambda: dict(stored.first() or {}), user)
    form = AccountForm(posted(request), user)
    if not form.is_valid() or not _save_account(request, form, edit):
        context = {"form": form, "edit": edit, "provider": sign_on.provider()}
        return render_form(request, "accounts/account.html", context)
    messages.success(request, "Your account is saved.")
    return redirect("account")


def _save_account(request: HttpRequest, form: AccountForm, edit: Edit) -> bool:
    user = person(request)
    changes = {"name": form.cleaned_data["name"]}
    if (email := form.cleaned_data.get("email", user.email)) != user.email:
        changes |= {"email": email, "chose_own_email": not user.is_admin}
    if password := form.cleaned_data.get("password"):
        user.set_password(password)
        changes["password"] = user.password
    # Saving the whole row would undo a removal, or a change of role, made while the password was checked.
    if not edit.save(lambda: User.objects.filter(pk=user.pk).update(**changes)):
        return False
    if password:
        Link.objects.filter(user=user).delete()
        auth.update_session_auth_hash(request, user)
    return True


def _link_expired(request: HttpRequest, advice: str) -> HttpResponse:
    return error(request, 410, "gone", "This link has been used or has expired", advice)


def people(request: HttpRequest) -> HttpResponse:
    form, invitation = InvitationForm(posted(request)), None
    if form.is_valid():
        url = links.invitation_link(**form.cleaned_data, by=person(request))
        invitation = {"email": form.cleaned_data["email"], "url": url}
        form = InvitationForm()
    else:
        mark_unchanged(request)
    context = {
        "form": form,
        "invitation": invitation,
        "members": [(user, Edit.showing(_role_of(user))) for user in User.objects.order_by("pk")],
        "invited": links.open_links(Link.Purpose.JOIN).filter(user=None).order_by("pk"),
        "roles": Role.choices,
    }
    return render(request, "accounts/people.html", context)


@require_POST
def change_person(request: HttpRequest, user_id: int) -> HttpResponse:
    # Nobody changes their own role, so an admin always remains.
    user = get_object_or_404(User.objects.exclude(pk=person(request).pk), pk=user_id)
    if "remove" in request.POST:
        before_removal([user])
        user.delete()
        messages.success(request, f"{user} no longer has access.")
    elif (role := request.POST.get("role", "")) in map(str, Role.values):
        edit = Edit(request.POST, lambda: _role_of(get_object_or_404(User, pk=user.pk)), user)
        if not edit.save(lambda: User.objects.filter(pk=user.pk).update(role=int(role))):
            return edit.refusal(request)
        messages.success(request, f"{user} now has the role {Role(int(role)).label}.")
    else:
        mark_unchanged(request)
    return redirect("people")


def _role_of(user: User) -> Values:
    return {"role": user.get_role_display()}


@require_POST
def withdraw_invitation(request: HttpRequest, link_id: int) -> HttpResponse:
    if not Link.objects.filter(pk=link_id).delete()[0]:
        mark_unchanged(request)
    messages.success(request, "The invitation is withdrawn.")
    return redirect("people")


WINDOW = timedelta(minutes=15)
PER_EMAIL = 8
PER_ADDRESS = 100


@transaction.atomic
def admit(email: str, address: str) -> bool:
    """Return whether a login may be tried. Count it before the password check, so parallel guesses count."""
    attempts = LoginAttempt.objects
    attempts.filter(at__lt=timezone.now() - WINDOW).delete()
    if (
        attempts.filter(email=email).count() >= PER_EMAIL
        or attempts.filter(address=address).count() >= PER_ADDRESS
    ):
        return False
    attempts.create(email=email, address=address)
    return True


def reset(email: str) -> None:
    LoginAttempt.objects.filter(email=email).delete()
