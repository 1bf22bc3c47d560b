"""All that `owed serve` and `owed mcp` look at before they start, and `owed doctor` with them.

It writes nothing, and connects to nothing but Redis and the record source. One failure hides no other.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import aclosing, contextmanager
from pathlib import Path

import structlog
from redis.exceptions import RedisError

from adapters.book_reloader import BookReloader, LoadedBook, check_book
from adapters.certificates import tls_context
from adapters.channels.registry import channels, channels_set_up, token_choices
from adapters.finding import Finding, failed, fine, warned
from adapters.mail.server import MailServer, mail_server
from adapters.proxies import proxy_for
from adapters.records.diagnosis import refusals
from adapters.records.files.folder import is_sample
from adapters.records.files.watching import staleness
from adapters.records.joined import Joined
from adapters.records.source import Source
from adapters.records.tables import setting_of, tables_of
from adapters.redis.books import Books
from adapters.redis.case_events import CaseEvents
from adapters.redis.database import cannot_use, inspect_database
from adapters.redis.diagnosis import diagnose, fix_for
from adapters.redis.webhook import WebhookState
from adapters.risks import accepted_risks, unless_accepted
from adapters.settings import SettingError, Settings, reveal
from adapters.webhook.diagnosis import of_case_events, of_webhook
from adapters.webhook.signing import case_signer_of, signer_of
from policy import Book, InputError, load_book
from policy.load.book_file import book_file

PROXY = "mcp"
"""The role of `owed mcp`, which runs with no other."""

log = structlog.get_logger()


def _pays_out(book: Book) -> bool:
    has_amounts = any("obliged" in rule.norms and "amount" in rule.values for rule in book.rules)
    return has_amounts or any(act.pays or act.pays_unstated for act in book.acts.values())


class NotStarted(SettingError):
    def __init__(self, failures: Sequence[tuple[str, Finding]]) -> None:
        super().__init__("\n".join("\n  ".join(filter(None, each[1:])) for _, each in failures))
        causes = (
            each.found if check == "redis" else f"{check}: the log says why" for check, each in failures
        )
        self.cause = "; ".join(dict.fromkeys(causes))
        """For anyone to read, so it quotes neither the book nor the records."""


class Preflight:
    """What could not be opened is None, and a finding says why."""

    def __init__(self, settings: Settings, only: Collection[str] = (), data: Path | None = None) -> None:
        self._settings, self._data = settings, data
        self._set_up = set(channels_set_up(settings))
        roles = set(only or ["gateways", "workers", "http"])
        self._runs_every_platform = "gateways" in roles
        self.roles = roles - {"gateways"} | self._set_up if "gateways" in roles else roles
        self.findings: list[tuple[str, Finding]] = []
        """Each with the name of its check."""
        self.source: Source | None = None
        self.reloader: BookReloader | None = None
        self.book: Book | None = None
        self.records: Joined | None = None
        self.is_demo = False
        self.mail_server: MailServer | None = None
        """None for sample records too, whose addresses may be anybody's."""

    async def run(self, book_name: str, warn: Callable[[str], object]) -> None:
        """`warn` is told of bad rows in the records, now and later."""
        with self._failing("network"):
            tls_context()
        file = None
        with self._failing("book"):
            file = book_file(book_name)
        with self._failing("records"):
            self.source = Source(self._settings, warn, data=self._data, marks_stale=True, pays=True)
        if file:
            await self._open(file)
        with self._failing("mail"):
            server = mail_server(self._settings)
            is_real = file and self.source and not self.source.is_samples(file.parent)
            self.mail_server = server if is_real else None
        if PROXY in self.roles:
            self._add("gate", *self._gate())
        else:
            self._add("platforms", *self._platforms())
        with self._failing("commitments"):
            signer_of(self._settings)
            if self._settings.owed_webhook_url:
                proxy_for(reveal(self._settings.owed_webhook_url))
        with self._failing("helpdesk"):
            case_signer_of(self._settings)
            if url := reveal(self._settings.owed_case_events_url):
                proxy_for(url)
        try:
            with self._failing("redis"):
                await self._redis()
        except RedisError as error:
            self._add("redis", failed(cannot_use(error), fix_for(error)))
        self._add("accepted", *accepted_risks(self._settings))

    def refuse_if_failed(self) -> None:
        if failures := [(check, each) for check, each in self.findings if each.status == "failed"]:
            raise NotStarted(failures)

    def log_warnings(self) -> None:
        for warning in self.book.warnings if self.book else ():
            log.warning("book.warning", warning=str(warning))
        for check, finding in self.findings:
            if finding.status == "warning":
                log.warning(f"{check}.warning", warning=finding.found, fix=finding.fix)

    async def _open(self, file: Path) -> None:
        # Made before the book is read, so that no change to it goes unseen.
        self.reloader = BookReloader(str(file), self.source) if self.source else None
        is_sound = await self._book(file)
        if self.source:
            self.is_demo = self.source.is_demo(file.parent)
            self._add("records", *self._source(self.source, file.parent))
            with self._failing("records"):
                if self.book:
                    self.source.require_tables(self.book)
                    self.records = self.source.for_book(self.book)
                    self._add("records", *self._tables(self.source, self.book))
            async with aclosing(self.source):
                is_samples = self.source.is_samples(file.parent)
                self._add("records", *await refusals(self.records, self._settings, is_samples=is_samples))
        if self.reloader and self.book and self.records and is_sound:
            self.reloader.current = LoadedBook(self.book, self.records)

    async def _book(self, file: Path) -> bool:
        """Nothing starts on a draft. Only the API starts on a book that fails, and answers 503 meanwhile."""
        try:
            self.book = book = load_book(file)
            if book.record.link and "workers" in self.roles and not self._settings.owed_link_secret:
                self._add("book", failed("the book asks for linked accounts", "Set OWED_LINK_SECRET."))
            if book.is_draft:
                fix = 'Read each rule against its source, and then remove "draft: yes".'
                self._add("book", failed(f"{file} is a draft, which is never served", fix))
                return False
            await check_book(book)
        except InputError as error:
            if self.reloader and self.roles == {"http"}:
                self.reloader.reject(str(error))
            else:
                self._add("book", failed(str(error), "Mend the book until `owed check` passes."))
            return False
        self._add("book", fine(f"{book.name} {book.version} passes `owed check`"))
        if book.record.ceiling is None and _pays_out(book):
            found = "the book has no ceiling, so a second act's payout on a record waits for an agent"
            self._add("book", warned(found, 'Give its record a "ceiling", and its acts "pays" or "charges".'))
        return True

    def _source(self, source: Source, folder: Path) -> Iterator[Finding]:
        settings, own = self._settings, "Set OWED_RECORDS to your own records, kept apart from the samples."
        if source.is_samples(folder) and PROXY in self.roles and settings.owed_redis_url:
            found = "the records are the book's samples, and the server's tools would be run on them"
            yield unless_accepted(settings, "sample_records", found, own)
        elif source.is_samples(folder) and settings.owed_webhook_url:
            found = "the records are the book's samples, and the webhook would pay on them"
            fix = f"{own} For a demo, unset OWED_WEBHOOK_URL."
            yield unless_accepted(settings, "sample_records", found, fix)
        elif source.is_samples(folder) and settings.owed_case_events_url:
            found = "the records are the book's samples, and the helpdesk would get tickets about them"
            fix = f"{own} For a demo, unset OWED_CASE_EVENTS_URL."
            yield unless_accepted(settings, "sample_records", found, fix)
        elif source.is_samples(folder):
            yield warned("the records are the book's samples" + ", so this is a demo" * self.is_demo, own)
        yield from self._if_stale(source.path)

    def _tables(self, source: Source, book: Book) -> Iterator[Finding]:
        for table in tables_of(book):
            if (path := source.path_of(book, table)) and not is_sample(path):
                yield from self._if_stale(path, table)
        if strays := self._settings.stray_tables([*map(setting_of, tables_of(book))]):
            yield warned(f"the book has no use for {', '.join(strays)}", "Check the spelling, or unset it.")

    def _if_stale(self, path: Path | None, table: str = "") -> Iterator[Finding]:
        if path and not self.is_demo and (reason := staleness(path, table)):
            held = ", so commitments wait for an agent" * ("stale_records" not in self._settings.owed_accept)
            yield warned(reason + held, f"Write {path} afresh at least once a day.")

    def _gate(self) -> Iterator[Finding]:
        if self.book and not self.book.tools:
            yield failed("the book names no tools, so every call would be denied", 'Give it "tools".')
        if not self._settings.owed_redis_url:
            found = "there is no ledger, so no call that changes something is passed, unless with --watch"
            yield warned(found, "Set OWED_REDIS_URL to the bot's own Redis.")
        elif not self._settings.owed_desk:
            found = "there is no desk, so a call that waits for an agent may be seen only in `owed cases`"
            yield warned(found, "Set OWED_DESK, and run `owed serve` on the same Redis.")

    def _platforms(self) -> Iterator[Finding]:
        settings, desk = self._settings, self._settings.desk_platform
        if self._runs_every_platform and not (self._set_up or settings.owed_api_token):
            fix = f"Set {', '.join(token_choices())}, or OWED_API_TOKEN."
            yield failed("there is nothing to serve", fix)
        for name, channel in channels().items():
            if name in self.roles and name not in self._set_up:
                yield failed(f"{channel.tokens[0]} is not set", f"Set it, or leave {name} out of --only.")
        if desk and self._runs_every_platform and desk not in self.roles:
            yield failed(f"OWED_DESK is on {desk}, whose tokens are not set", "Set them, or move the desk.")
        elif desk in self._set_up and self.roles & {desk, "workers"}:
            try:
                settings.desk_on(desk)
            except SettingError as error:
                yield failed(str(error))
        # Workers that know of no platform are let be: each message reaches them through a process that does.
        if not desk and self.roles != {"http"} and (self._set_up or self.roles & set(channels())):
            found = "there is no desk, so a customer would be promised an agent whom nobody tells"
            fix = "Set OWED_DESK to a staff channel, and OWED_AGENTS to those who work there."
            yield unless_accepted(settings, "terminal_desk", found, fix)

    async def _redis(self) -> None:
        settings = self._settings
        if settings.owed_redis_url is None:
            if self.roles not in ({"http"}, {PROXY}):
                fix = "Set it to a real Redis, such as redis://localhost:6379/0."
                self._add("redis", failed("OWED_REDIS_URL is not set", fix))
            return
        async with inspect_database(settings) as database:
            self._add("redis", *[each async for each in diagnose(database, settings)])
            # Missing replicas have had their finding.
            database = database.direct
            if self.book:
                await Books(database).check_binding(self.book, settings.owed_renamed_from)
            if url := reveal(settings.owed_webhook_url):
                self._add("commitments", *[each async for each in of_webhook(WebhookState(database, url))])
            findings = of_case_events(CaseEvents(database), reveal(settings.owed_case_events_url))
            self._add("helpdesk", *[each async for each in findings])

    def _add(self, check: str, *findings: Finding) -> None:
        self.findings += [(check, each) for each in findings]

    @contextmanager
    def _failing(self, check: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._add(check, failed(str(error)))
