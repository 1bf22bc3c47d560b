"""The figures as a page of text, for `!stats` and `owed cases stats`."""

from collections.abc import Iterator
from math import ceil

from bot.desk.desk import Desk
from bot.desk.figures import Figures, figures_of, read_period
from bot.desk.figures.charts import Chart, charts_of, title_of
from bot.desk.pages import Line, Page

_WIDTH = 10


async def stats_page(desk: Desk, period: str) -> Page:
    """Raises `Refusal` if that is no period. The page may need splitting."""
    book = desk.loaded()[0]
    days = read_period(period, desk.clock(), book.conventions.zone)
    return page_of(await figures_of(desk.store, book, days))


def page_of(figures: Figures) -> Page:
    return Page(tuple(line for each in charts_of(figures) for line in _lines(each)), title=title_of(figures))


def _lines(chart: Chart) -> Iterator[Line]:
    yield Line(chart.title, " · ".join(filter(None, (chart.headline, chart.note))))
    for bar in () if chart.is_spread else chart.bars:
        # The bar comes first, since nothing else lines up in a chat's type.
        yield Line("", f"{'█' * ceil(bar.length * _WIDTH):░<{_WIDTH}} {bar.label}: {bar.value}")
