"""What the README and the docs name exists: pages, headings, files, tests, commands, settings and the API."""

import inspect
import re
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
import typer

import guard
import policy
from adapters.cli import app
from adapters.records.tables import setting_of, tables_of
from adapters.redis import conversations
from adapters.redis.codec import FORMAT
from adapters.settings import Settings
from adapters.tools.replay.running import Replayer
from bot.desk import machine as case_machine
from bot.diagram import diagram
from bot.dialogue import machine as conversation_machine
from bot.reading.logged import NAMES
from docs import reference
from policy.evaluate.evaluator import VERSION
from tests.customer import AIRLINE, booking
from tests.manual import PAGES, ROOT, blocks_of, prose_of, text_of

PACKAGES = {"policy": policy, "guard": guard}
OWED = typer.main.get_command(app)
each_page = pytest.mark.parametrize("page", PAGES)


def links_in(page):
    """Each as the file that it leads to, and its anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield ((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def code_in(page):
    """Each span in backticks, and each line of a shell block."""
    spans = [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", prose_of(page))]
    return spans + [line for each in blocks_of(page) if each.kind == "sh" for line in each.text.splitlines()]


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links_in(page)
        if not path.exists() or (anchor and anchor not in anchors_in(path))
    ]
    assert broken == []


def test_the_readme_leads_to_the_contents_and_they_lead_to_every_page():
    contents = ROOT / "docs/README.md"
    assert contents in {path for path, _ in links_in("README.md")}
    assert {ROOT / each for each in PAGES[1:]} - {contents} <= {path for path, _ in links_in(contents)}


def test_the_reference_pages_are_what_the_code_gives():
    for path, text in reference.pages().items():
        assert path.read_text("utf-8") == text, "run make reference"


def test_the_reference_lists_every_setting():
    listed = re.findall(r"^\| `(\w+)` \|", text_of("docs/settings.md"), re.MULTILINE)
    assert listed == [name.upper() for name in Settings.model_fields]


@each_page
def test_the_files_tests_and_modules_that_are_named_exist(page):
    for code in code_in(page):
        if named := re.fullmatch(
            r"((?:policy|guard|bot|adapters|tests|benchmarks|examples|\.ci)/[\w./-]*)(?:::(\w+))?", code
        ):
            assert (ROOT / named[1]).exists(), code
            assert not named[2] or f"def {named[2]}(" in text_of(named[1]), code
        for module in re.findall(r"python -m ((?:bot|adapters|benchmarks)[\w.]*)", code):
            path = ROOT / module.replace(".", "/")
            assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), code


@each_page
def test_the_commands_flags_and_targets_that_are_named_exist(page):
    for code in code_in(page):
        if target := re.match(r"make ([a-z-]+)", code):
            assert re.search(rf"^{target[1]}:", text_of("Makefile"), re.MULTILINE), code
        if line := re.match(r"(?:\w+=\S+ )*(?:\S*bin/)?owed ([^#|>]*)", code):
            command, words = OWED, line[1].split()
            while words and words[0][0].islower() and hasattr(command, "resolve_command"):
                _, command, words = command.resolve_command(typer.Context(command), words)
            flags = {"--help", *(flag for each in command.params for flag in each.opts)}
            assert {each for each in words if each.startswith("-") and each != "-"} <= flags, code


def test_the_settings_that_are_named_are_the_ones_that_exist():
    named = {
        name
        for page in PAGES
        for name in re.findall(r"\b(?:OWED|SLACK|DISCORD|OPENAI)_\w*[A-Z]\b|\b[A-Z]+_PROXY\b", text_of(page))
    }
    read_by_openai = {"OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"}
    proxies = {"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}
    of_tables = Settings.model_construct()
    of_tables._tables = {name: "" for name in named if name.startswith(("OWED_ACCOUNTS", "OWED_LOOKUP_"))}
    tables = (each for name in ("retail", "carrier") for each in tables_of(policy.load_book(name)))
    assert of_tables.stray_tables([*map(setting_of, tables)]) == []
    named -= of_tables._tables.keys()
    assert named - read_by_openai - proxies == {name.upper() for name in Settings.model_fields}


def test_the_metrics_that_are_named_exist():
    named = re.findall(r"`(owed_\w+?)(?:_total)?`", prose_of("docs/operations.md"))
    assert set(named) == set(re.findall(r'"(owed_\w+?)(?:_total)?"', text_of("adapters/http/metrics.py")))


def test_the_diagrams_are_the_two_machines_tables_drawn_whole():
    shown = [each.text.strip() for each in blocks_of("docs/architecture.md") if each.kind == "mermaid"]
    assert shown == [diagram(conversation_machine.TABLE), diagram(case_machine.TABLE)]


def section_of(page, heading):
    return prose_of(page).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def first_cells_in(page, heading):
    """What is in backticks in the first column of a section's tables."""
    cells = re.findall(r"^\|([^|]*)", section_of(page, heading), re.MULTILINE)
    return re.findall(r"`([^`]+)`", " ".join(cells))


def test_every_folder_is_listed_after_those_that_it_may_import():
    listed = first_cells_in("docs/architecture.md", "The folders")
    ranks = {
        f"{package}/{name}/": rank
        for contract in tomllib.loads(text_of("pyproject.toml"))["tool"]["importlinter"]["contracts"]
        for package in contract.get("containers", ())
        for rank, layer in enumerate(reversed(contract["layers"]))
        for name in layer.split(" | ")
        if (ROOT / package / name / "__init__.py").exists()
    }
    assert sorted(listed) == sorted(ranks)
    for package in ("policy", "guard", "bot", "adapters"):
        own = [ranks[each] for each in listed if each.startswith(f"{package}/")]
        assert own == sorted(own), package


def test_the_commands_that_a_reader_can_return_are_the_ones_listed():
    assert sorted(first_cells_in("docs/reading.md", "Commands")) == sorted(NAMES)


def api_rows():
    """Each as its package, its name, its parameters, and its second cell."""
    return re.findall(
        r"^\| `(policy|guard)\.(\w+)(\(.*?\))?` \|([^|]*)", text_of("docs/api.md"), re.MULTILINE
    )


def test_the_api_page_names_all_that_is_exported_and_nothing_else():
    exported = [(package, name) for package, module in PACKAGES.items() for name in module.__all__]
    assert sorted(row[:2] for row in api_rows()) == sorted(exported)


def test_the_api_page_gives_each_functions_parameters():
    for package, name, shown, _ in api_rows():
        if inspect.isfunction(function := getattr(PACKAGES[package], name)):
            bare = [
                each.replace(annotation=each.empty)
                for each in inspect.signature(function).parameters.values()
            ]
            assert str(inspect.Signature(bare)).replace("mappingproxy({})", "{}") == shown


def test_each_attribute_on_the_api_page_is_there_on_a_real_value():
    decision = policy.decide(AIRLINE, "refund", booking("RFD512"), at=datetime.now(UTC))
    review = guard.review(decision, "You can have a voucher.")
    values = [AIRLINE, decision, decision.record, *decision.lapses, *decision.values.values()]
    values += [review, *review.violations, guard.plain_wording(decision)]
    values += [guard.authorize(AIRLINE, "refund", {}, account=None, at=datetime.now(UTC))]
    by_class = {type(each).__name__: each for each in values}
    for _, name, parameters, cell in api_rows():
        for attribute in [] if parameters else re.findall(r"`(\w+)`", cell):
            assert hasattr(by_class[name], attribute), f"{name}.{attribute}"


def test_the_examples_import_nothing_private():
    sources = [each.read_text("utf-8") for each in ROOT.glob("examples/*.py")]
    sources += [each.text for page in PAGES for each in blocks_of(page) if each.kind in ("python", "pycon")]
    imports = re.findall(r"from ((?:policy|guard|bot|adapters)\S*) import (.*)", "\n".join(sources))
    assert {module for module, _ in imports} == set(PACKAGES)
    for module, names in imports:
        assert set(names.split(", ")) <= set(PACKAGES[module].__all__)


async def test_the_api_page_gives_each_stored_formats_version():
    rows = re.findall(r"^\| \[?(\w+).*?\| (\d+) \|", text_of("docs/api.md"), re.MULTILINE)
    shown = {name: int(version) for name, version in rows}
    assert (shown["Redis"], shown["Archives"], shown["Logged"]) == (FORMAT, FORMAT, VERSION)
    assert shown["Conversations"] == conversations.FORMAT

    policy.parse_book(f"format: {shown['Books']}\n{AIRLINE.source}")
    with pytest.raises(policy.BookError, match="format"):
        policy.parse_book(f"format: {shown['Books'] + 1}\n{AIRLINE.source}")

    path, turns = Path("hello.yaml"), "book: airline\nturns: [{customer: hello, expect: {state: idle}}]"
    path.write_text(f"format: {shown['Transcripts']}\n{turns}")
    assert (await Replayer().replay(path)).failures == []
    path.write_text(f"format: {shown['Transcripts'] + 1}\n{turns}")
    assert "format" in "".join((await Replayer().replay(path)).failures)
