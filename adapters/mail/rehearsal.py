"""The `Mailer` of a rehearsal: it shows the mail on standard error, and sends nothing."""

import textwrap

from adapters.printing import complain
from bot.messages import Mail


class ShownMail:
    # Whoever could read its hashes is shown the code anyway.
    key = b"rehearsal"

    def submit(self, mail: Mail) -> None:
        shown = textwrap.indent(f"To: {mail.to}\nSubject: {mail.subject}\n\n{mail.text}", "  | ", bool)
        complain(f"This e-mail is only shown, and is not sent:\n{shown}\n")
