"""The SMTP settings, encryption, `owed doctor`, and which records get real mail."""

import shutil
import ssl
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from adapters.app.preflight import Preflight
from adapters.mail.diagnosis import diagnose
from adapters.mail.sender import open_mailer
from adapters.mail.server import mail_server
from adapters.settings import SettingError, Settings
from bot.messages import Mail
from tests.adapters.test_certificates import SELF_SIGNED
from tests.fakes.redis_server import need
from tests.fakes.smtp import FakeSmtp


def settings(url, sender="help@example.com", **more):
    return Settings(owed_smtp_url=url, owed_mail_from=sender, **more)


async def outcome_of(server):
    outcomes = []
    async with open_mailer(server, outcomes.append, delay=0) as mailer:
        mailer.submit(Mail("ana@example.com", "Your code", "123456"))
    return outcomes


@pytest.fixture
def tls():
    need(shutil.which("openssl"), "openssl")
    subprocess.run(SELF_SIGNED.split(), capture_output=True, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("ours.pem", "key.pem")
    return context


@pytest.mark.parametrize(
    ("url", "port", "security"),
    [
        ("smtp://mail.example.com", 587, "STARTTLS"),
        ("smtp://127.0.0.1.example.com:25", 25, "STARTTLS"),
        ("smtps://me%40example.com:hunter2@mail.example.com/", 465, "TLS"),
        ("smtp://localhost:1025", 1025, "no encryption"),
        ("smtp://[::1]:25", 25, "no encryption"),
    ],
)
def test_only_loopback_goes_unencrypted(url, port, security):
    server = mail_server(settings(url))
    assert (server.port, server.security, "hunter2" in repr(server)) == (port, security, False)


@pytest.mark.parametrize(
    ("url", "sender", "named"),
    [
        ("mail.example.com:587", "a@example.com", "OWED_SMTP_URL is not a URL"),
        ("smtp://me:hunter2/x@mail.example.com", "a@example.com", "write / as %2F"),
        ("smtp://mail.example.com?tls=no", "a@example.com", "OWED_SMTP_URL is not a URL"),
        ("smtp://hunter2@mail.example.com", "a@example.com", "both a user and a password"),
        ("smtp://mail.example.com", None, "OWED_MAIL_FROM"),
        ("smtp://mail.example.com", "Shop", "OWED_MAIL_FROM"),
        ("smtp://mail.example.com", "a@example.com, b@example.com", "OWED_MAIL_FROM"),
        ("smtp://mail.example.com", "a@example.com\nBcc: b@example.com", "OWED_MAIL_FROM"),
    ],
)
def test_a_wrong_setting_is_named_and_its_password_is_not(url, sender, named):
    with pytest.raises(SettingError, match=named) as error:
        mail_server(settings(url, sender))
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("security", ["TLS", "STARTTLS"])
@pytest.mark.parametrize("is_trusted", [True, False])
async def test_the_password_and_the_mail_go_only_to_a_trusted_server(tls, monkeypatch, security, is_trusted):
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", "ours.pem")
    async with FakeSmtp(tls, is_implicit=security == "TLS", password="hunter/2") as smtp:
        server = mail_server(settings(f"smtp://me:hunter%2F2@127.0.0.1:{smtp.port}"))
        assert await outcome_of(replace(server, security=security)) == ["ok" if is_trusted else "failed"]
    assert len(smtp.mails) == len(smtp.logins) == is_trusted


async def test_a_server_without_starttls_is_told_nothing():
    async with FakeSmtp(password="hunter2") as smtp:
        server = mail_server(settings(f"smtp://me:hunter2@127.0.0.1:{smtp.port}"))
        assert await outcome_of(replace(server, security="STARTTLS")) == ["failed"]
    assert smtp.mails == smtp.logins == []


@pytest.mark.parametrize(
    ("user", "status", "found"),
    [
        ("me:hunter2@", "ok", "takes mail from help@example.com"),
        ("me:hunter3@", "failed", "refused the user and password (535)"),
        ("", "failed", "or wants a password (530)"),
    ],
)
async def test_the_doctor_signs_in_and_sends_nothing(user, status, found):
    async with FakeSmtp(password="hunter2") as smtp:
        given = settings(f"smtp://{user}127.0.0.1:{smtp.port}")
        (finding,) = [each async for each in diagnose(given, None, is_used=True)]
    assert (finding.status, found in finding.found, smtp.mails) == (status, True, [])
    assert "hunter" not in str(finding)


@pytest.mark.parametrize("records", [None, "own.csv"])
async def test_serve_mails_no_sample_even_where_samples_are_accepted(records):
    Path("own.csv").write_text("reference,delivered_on\nORD-1001,2026-12-01\n")
    preflight = Preflight(settings("smtp://localhost", owed_records=records, owed_accept="sample_records"))
    await preflight.run("shop", print)
    assert (preflight.mail_server is None) == (records is None)
