"""What `owed doctor` says of mail. It signs in and names the sender, and sends nothing."""

import asyncio
import smtplib
from collections.abc import AsyncIterator

from adapters.finding import Finding, failed, fine, warned
from adapters.mail.server import MailServer, mail_server, why_not
from adapters.settings import Settings
from policy import Book


async def diagnose(settings: Settings, book: Book | None, *, is_used: bool) -> AsyncIterator[Finding]:
    """`is_used` is false where the records are samples."""
    server, has_address = mail_server(settings), bool(book and book.record.email and book.record.reference)
    if server is None:
        if has_address:
            yield warned("no guest is offered a code by e-mail", "Set OWED_SMTP_URL and OWED_MAIL_FROM.")
        return
    try:
        await asyncio.to_thread(_sign_in, server)
    except OSError as error:
        yield failed(f"OWED_SMTP_URL: {why_not(error)}", "Check it, and OWED_MAIL_FROM, with your provider.")
    else:
        where = f"{server.host}:{server.port}, with {server.security}"
        yield fine(f"{where}, takes mail from {server.sender.addr_spec}; none was sent")
    if book and not has_address:
        yield warned("the book has no address to send a code to", 'Give its record "email" and "reference".')
    elif book and not is_used:
        yield warned("no code is mailed for sample records", "Set OWED_RECORDS to your own records.")
    elif book and settings.owed_shadow:
        yield warned("no code is mailed in shadow mode", "Unset OWED_SHADOW when the bot may reply itself.")


def _sign_in(server: MailServer) -> None:
    with server.connection() as smtp:
        code, said = smtp.mail(server.sender.addr_spec)
        if code != 250:
            raise smtplib.SMTPSenderRefused(code, said, server.sender.addr_spec)
        smtp.rset()
