"""The SMTP server that the settings name, and a connection to it that is encrypted and signed in."""

import ipaddress
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.utils import getaddresses
from typing import Literal
from urllib.parse import unquote, urlsplit

from adapters.reasons import reason_of
from adapters.settings import SettingError, Settings, reveal

TIMEOUT = 15
"""Seconds that the server has for each answer."""

_NOT_A_URL = (
    "OWED_SMTP_URL is not a URL such as smtp://user:password@host:587 or smtps://user:password@host:465; "
    "in a password, write / as %2F, # as %23 and ? as %3F"
)


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    security: Literal["TLS", "STARTTLS", "no encryption"]
    user: str = field(repr=False)
    password: str = field(repr=False)
    sender: Address
    key: bytes = field(repr=False)

    @contextmanager
    def connection(self) -> Iterator[smtplib.SMTP]:
        """It blocks. A server that does not offer STARTTLS where that is needed is told nothing."""
        # Not `tls_context`, which announces HTTP. This reads SSL_CERT_FILE too.
        tls = None if self.security == "no encryption" else ssl.create_default_context()
        smtp = (
            smtplib.SMTP_SSL(self.host, self.port, timeout=TIMEOUT, context=tls)
            if self.security == "TLS"
            else smtplib.SMTP(self.host, self.port, timeout=TIMEOUT)
        )
        with closing(smtp):
            if self.security == "STARTTLS":
                smtp.starttls(context=tls)
            smtp.ehlo_or_helo_if_needed()
            if self.user:
                smtp.login(self.user, self.password)
            yield smtp
            # The mail has been taken, whatever becomes of the goodbye.
            with suppress(OSError):
                smtp.quit()


def mail_server(settings: Settings) -> MailServer | None:
    url = reveal(settings.owed_smtp_url)
    if not url:
        return None
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        raise SettingError(_NOT_A_URL) from None
    is_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in ("smtp", "smtps") or not host or port == 0 or is_more:
        raise SettingError(_NOT_A_URL)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if not (user + password).isascii() or bool(user) != bool(password):
        raise SettingError("OWED_SMTP_URL: give both a user and a password, in ASCII, or neither")
    is_tls = parts.scheme == "smtps"
    return MailServer(
        host,
        port or (465 if is_tls else 587),
        "TLS" if is_tls else "no encryption" if _is_loopback(host) else "STARTTLS",
        user,
        password,
        _sender(settings.owed_mail_from or ""),
        f"{url}\n{reveal(settings.owed_link_secret)}".encode(),
    )


def why_not(error: Exception) -> str:
    """Never the server's own words, which may quote an address or the mail."""
    match error:
        case smtplib.SMTPAuthenticationError():
            return f"the server refused the user and password ({error.smtp_code})"
        case smtplib.SMTPSenderRefused():
            return f"the server refused OWED_MAIL_FROM, or wants a password ({error.smtp_code})"
        case smtplib.SMTPRecipientsRefused():
            return f"the server refused the recipient ({min(code for code, _ in error.recipients.values())})"
        case smtplib.SMTPResponseException():
            return f"the server answered {error.smtp_code}"
        case smtplib.SMTPServerDisconnected():
            return "the server closed the connection, or gave no answer in time"
        case smtplib.SMTPException():
            # These are smtplib's own, such as "STARTTLS extension not supported by server."
            return str(error).rstrip(".")
    return reason_of(error)


def _sender(given: str) -> Address:
    with suppress(ValueError, IndexError):
        ((name, address),) = getaddresses([given])
        if given.isprintable() and address.isascii() and all(address.partition("@")[::2]):
            return Address(name, *address.split("@", 1))
    raise SettingError("OWED_SMTP_URL needs OWED_MAIL_FROM: one address, as in Shop <help@example.com>")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
