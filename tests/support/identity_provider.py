"""A real OpenID Connect provider on loopback: Django OAuth Toolkit, which shares no code with Authlib.

It runs in a process of its own. Only its login is scripted: `be` says who is at the keyboard.
"""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

CLIENT_ID, SECRET = "afterword", "the-client-secret"


@contextmanager
def identity_provider(folder, *callbacks):
    present = folder / "present.json"

    def be(subject, foreign_keys=False, **claims):
        present.write_text(json.dumps({"subject": subject, "foreign_keys": foreign_keys, "claims": claims}))

    be("nobody")
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    # Without -P, the modules beside this one would hide the standard library's.
    command = [sys.executable, "-P", __file__, present, *callbacks]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield SimpleNamespace(issuer=f"http://127.0.0.1:{int(process.stdout.readline())}/o", be=be)
        finally:
            process.kill()


def _present():
    return json.loads(Path(sys.argv[1]).read_text())


def scripted_login(handle):
    from django.contrib.auth.models import User
    from django.http import JsonResponse
    from django.utils import timezone
    from jwcrypto.jwk import JWK

    def middleware(request):
        request.user, _ = User.objects.get_or_create(username=_present()["subject"], last_login=started)
        response = handle(request)
        if request.path.endswith("jwks.json") and _present()["foreign_keys"]:
            (own,) = json.loads(response.content)["keys"]
            other = JWK.generate(kty="RSA", size=2048).export_public(as_dict=True)
            return JsonResponse({"keys": [own | other]})
        return response

    started = timezone.now()
    return middleware


def _serve():
    import django
    from django.conf import settings
    from jwcrypto.jwk import JWK
    from waitress import create_server

    settings.configure(
        SECRET_KEY="a secret for tests",
        ALLOWED_HOSTS=["*"],
        ROOT_URLCONF="__main__",
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
        MIDDLEWARE=["__main__.scripted_login"],
        MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "oauth2_provider"]),
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{sys.argv[1]}.sqlite3"}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "OIDC_RSA_PRIVATE_KEY": JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode(),
            "PKCE_REQUIRED": True,
            "SCOPES": dict.fromkeys(["openid", "email", "profile"], ""),
            "OAUTH2_VALIDATOR_CLASS": "__main__.Validator",
        },
    )
    django.setup()
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.urls import include, path
    from oauth2_provider.models import Application
    from oauth2_provider.oauth2_validators import OAuth2Validator

    class Validator(OAuth2Validator):
        oidc_claim_scope = None

        def get_additional_claims(self, request):
            return {"sub": request.user.username, **_present()["claims"]}

    globals().update(Validator=Validator, urlpatterns=[path("o/", include("oauth2_provider.urls"))])
    call_command("migrate", run_syncdb=True, verbosity=0)
    Application.objects.create(
        client_id=CLIENT_ID,
        client_secret=SECRET,
        client_type="confidential",
        authorization_grant_type="authorization-code",
        algorithm="RS256",
        redirect_uris=" ".join(sys.argv[2:]),
        skip_authorization=True,
    )
    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0, threads=1)
    print(server.effective_port, flush=True)
    server.run()


if __name__ == "__main__":
    _serve()
