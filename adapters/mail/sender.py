"""The bot's `Mailer`. It sends from threads of its own, so that no turn waits for the server."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

import structlog

from adapters.mail.server import TIMEOUT, MailServer, why_not
from bot.identity.mailed_code import MINUTES
from bot.messages import Mail

AT_ONCE = 4
DELAY = 1.0
"""About how many seconds a mail waits. Sent at once, it would slow the reply, and so be noticed."""

Count = Callable[[str], None]

log = structlog.get_logger()


class SmtpMailer:
    def __init__(self, server: MailServer, count: Count, delay: float) -> None:
        self.key = server.key
        self._server, self._count, self._delay = server, count, delay
        self._threads = ThreadPoolExecutor(AT_ONCE, "mail")
        self._pending: set[Future[None]] = set()

    def submit(self, mail: Mail) -> None:
        due = time.monotonic() + self._delay * random.uniform(0.5, 1.5)
        future = self._threads.submit(self._send, mail, due)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)

    async def flush(self) -> None:
        """Gives what has been submitted a while to go out."""
        await asyncio.to_thread(wait, self._pending.copy(), TIMEOUT)

    async def aclose(self) -> None:
        await self.flush()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _send(self, mail: Mail, due: float) -> None:
        """One attempt. The customer is there to ask again, and would not wait for a retry."""
        time.sleep(max(due - time.monotonic(), 0))
        if time.monotonic() > due + MINUTES * 60:
            self._failed("its code expired while earlier mail was being sent")
            return
        try:
            message = _message(self._server.sender, mail)
            with self._server.connection() as smtp:
                smtp.send_message(message)
        except Exception as error:
            self._failed(why_not(error))
        else:
            self._count("ok")

    def _failed(self, reason: str) -> None:
        log.error("mail.failed", reason=reason)
        self._count("failed")


@asynccontextmanager
async def open_mailer(
    server: MailServer | None, count: Count = lambda outcome: None, *, delay: float = DELAY
) -> AsyncIterator[SmtpMailer | None]:
    mailer = SmtpMailer(server, count, delay) if server else None
    try:
        yield mailer
    finally:
        if mailer:
            await mailer.aclose()


def _message(sender: Address, mail: Mail) -> EmailMessage:
    name, _, domain = mail.to.partition("@")
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = sender
    message["To"] = Address("", name, domain.encode("idna").decode())
    message["Subject"] = " ".join(mail.subject.split())
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(mail.text)
    return message
