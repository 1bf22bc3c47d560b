"""`owed cases stats`, on what the first release logged."""

import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from adapters.cli.stats import stats
from policy import InputError
from tests.released.stored import STORED, rows_of

ALWAYS = "2000-01-01..2100-01-01"


def run(*arguments):
    app = typer.Typer()
    app.command()(stats)
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize("name", ["airline", "carrier", "subscription"])
def test_the_figures_have_each_commitment_as_it_stands(restore, name):
    restore(name)
    money = json.loads(run(ALWAYS, "--json"))["money"]
    statuses = [each["status"] for each in rows_of(STORED / name / "commitments.jsonl")]
    assert money["commitments"] == len(statuses)
    assert money["void_or_rejected"] == statuses.count("void") + statuses.count("rejected")


def test_the_text_and_the_page_have_the_same_figures(restore):
    restore("airline")
    total = json.loads(run(ALWAYS, "--json"))["conversations"]["total"]
    run(ALWAYS, "--html", "figures.html")
    assert f"of {total} conversations" in run(ALWAYS)
    assert f"of {total} conversations" in Path("figures.html").read_text("utf-8")
    with pytest.raises(InputError, match="is not a period"):
        run("last", "year")
