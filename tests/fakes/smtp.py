"""A real SMTP server on loopback, which keeps what it is sent."""

import asyncio
import re
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult


class FakeSmtp:
    """With `tls` it offers STARTTLS, or with `is_implicit` too, speaks TLS from the start."""

    def __init__(self, tls=None, *, is_implicit=False, password=None):
        self.tls, self.is_implicit, self.password = tls, is_implicit, password
        self.mails, self.recipients, self.logins = [], [], []
        self.refusal = None
        self.is_open = asyncio.Event()
        """While it is clear, no mail is taken."""
        self.is_open.set()

    async def __aenter__(self):
        options = {
            "hostname": "localhost",
            "tls_context": None if self.is_implicit else self.tls,
            "authenticator": self._sign_in,
            "auth_require_tls": False,
        }
        self._server = await asyncio.get_running_loop().create_server(
            lambda: SMTP(self, **options), "127.0.0.1", 0, ssl=self.tls if self.is_implicit else None
        )
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *error):
        self._server.close()

    @property
    def env(self):
        return {"OWED_SMTP_URL": f"smtp://127.0.0.1:{self.port}", "OWED_MAIL_FROM": "Shop <help@example.com>"}

    @property
    def code(self):
        return re.search(r"\b\d{6}\b", self.mails[-1].get_content())[0] if self.mails else None

    def _sign_in(self, server, session, envelope, mechanism, given):
        self.logins.append(given.password.decode())
        return AuthResult(success=self.logins[-1] == self.password, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.password and not session.authenticated:
            return "530 Sign in first"
        envelope.mail_from = address
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        await self.is_open.wait()
        if self.refusal:
            return self.refusal
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients += envelope.rcpt_tos
        return "250 OK"
