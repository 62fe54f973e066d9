"""Send a notice as a plain-text email."""

import re
import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate

from afterword.core.text import shorten
from afterword.notifiers.notice import TIMEOUT_SECONDS, DeliveryError, Notice

LISTED_IN_A_DIGEST = 50

# Exchange Online's codes for a login that is switched off, and for mail that is then sent without one.
_MICROSOFT_REFUSES_PASSWORDS = re.compile(r"5\.7\.(139|57) |5\.7\.30 Basic auth")
_MICROSOFT_ADVICE = (
    "Microsoft 365 refuses SMTP passwords by default. Ask its admin for a connector for SMTP relay, and send"
    " to your domain's MX host on port 25 with no username. Or use another SMTP service, such as Azure"
    " Communication Services. If your tenant still allows passwords, check this one, and have Authenticated"
    " SMTP switched on for the mailbox."
)


@dataclass(frozen=True)
class Email:
    host: str
    port: int
    security: str  # "starttls", "tls" or "none".
    sender: str
    username: str = ""
    password: str = field(default="", repr=False)

    def send(self, notice: Notice, recipient: str) -> None:
        with self._logged_in() as server:
            server.send_message(self._compose(notice, recipient))

    def check(self, recipients: Sequence[str]) -> None:
        with self._logged_in() as server:
            server.ehlo_or_helo_if_needed()

    @contextmanager
    def _logged_in(self) -> Iterator[smtplib.SMTP]:
        try:
            with self._connect() as server:
                if self.security == "starttls":
                    server.starttls(context=ssl.create_default_context())
                if self.username:
                    server.login(self.username, self.password)
                yield server
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(*next(iter(error.recipients.values()))) from None
        except smtplib.SMTPResponseException as error:
            raise _refusal(error.smtp_code, error.smtp_error) from None
        except (smtplib.SMTPNotSupportedError, ssl.SSLCertVerificationError, UnicodeError) as error:
            raise DeliveryError(f"The mail server cannot be used: {error}", permanent=True) from None
        except OSError as error:
            raise DeliveryError(f"The mail server could not be reached: {error}") from None

    def _connect(self) -> smtplib.SMTP:
        if self.security == "tls":
            return smtplib.SMTP_SSL(
                self.host, self.port, timeout=TIMEOUT_SECONDS, context=ssl.create_default_context()
            )
        return smtplib.SMTP(self.host, self.port, timeout=TIMEOUT_SECONDS)

    def _compose(self, notice: Notice, recipient: str) -> EmailMessage:
        message = EmailMessage()
        # The email package would decode a MIME word in the title, line breaks and all.
        message["Subject"] = shorten(notice.title, 150).replace("=?", "= ?")
        message["From"], message["To"], message["Date"] = self.sender, recipient, formatdate()
        message["Message-ID"] = f"<{notice.id}@{self.sender.rpartition('@')[2]}>"
        message["Auto-Submitted"] = "auto-generated"
        paragraphs = [
            "\n".join(filter(None, [f"{f.name}: {f.cause}", f.detail, f.summary, f.url, _issue(f.issue_url)]))
            for f in notice.findings[:LISTED_IN_A_DIGEST]
        ]
        ending = [] if notice.count == 1 else [notice.url]
        body = filter(None, [notice.title, notice.text, *paragraphs, *ending])
        message.set_content("\n\n".join(body), cte="quoted-printable")
        return message


def _issue(url: str) -> str:
    return url and f"Its issue: {url}"


def _refusal(code: int, said: bytes | str) -> DeliveryError:
    text = said.decode(errors="replace") if isinstance(said, bytes) else said
    message = f"The mail server answered {code} {shorten(text, 200)}"
    if _MICROSOFT_REFUSES_PASSWORDS.match(text):
        message = f"{message.rstrip('.')}. {_MICROSOFT_ADVICE}"
    return DeliveryError(message, permanent=code >= 500)
