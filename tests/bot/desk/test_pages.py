from hypothesis import given
from hypothesis import strategies as st

from bot.desk.pages import Line, Page, shortened, split
from bot.messages import Button

BUTTONS = (Button("Send", "x"),)


def fits(page):
    return sum(10 + len(line.text.encode()) for line in page.lines) <= 60


@given(st.lists(st.text("ab \n🙂", max_size=200), min_size=1, max_size=4))
def test_a_page_is_split_or_shortened_to_fit_and_a_split_loses_nothing(texts):
    page = Page(tuple(Line("Customer", text) for text in texts), BUTTONS)
    pages = list(split(page, fits))
    assert all(map(fits, [*pages, shortened(page, fits)]))
    assert "".join(line.text for each in pages for line in each.lines) == "".join(texts)
    assert [each.buttons for each in pages] == [*[()] * (len(pages) - 1), BUTTONS]
