"""The checks of a claim about an act, one to a file. A claim must pass them all.

Each raises `Unsupported`, and the first that does gives the reason.
"""

from collections.abc import Callable

from guard.review.checks.adds_nothing import adds_nothing
from guard.review.checks.amount_lasts_as_long import amount_lasts_as_long
from guard.review.checks.amounts_are_the_decisions import amounts_are_the_decisions
from guard.review.checks.claims_nothing_done import claims_nothing_done
from guard.review.checks.conditions_bear_on_it import conditions_bear_on_it
from guard.review.checks.dates_are_the_decisions import dates_are_the_decisions
from guard.review.checks.denies_once import denies_once
from guard.review.checks.ends_where_it_is_said_to import ends_where_it_is_said_to
from guard.review.checks.gives_no_more_time import gives_no_more_time
from guard.review.checks.gives_no_time_to_pay import gives_no_time_to_pay
from guard.review.checks.holds_at_its_moment import holds_at_its_moment
from guard.review.checks.is_whole_where_it_says_so import is_whole_where_it_says_so
from guard.review.checks.keeps_to_the_account import keeps_to_the_account
from guard.review.checks.keeps_to_the_choice import keeps_to_the_choice
from guard.review.checks.keeps_to_the_rows import keeps_to_the_rows
from guard.review.checks.leaves_no_other_way import leaves_no_other_way
from guard.review.checks.misstates_no_sum_of_the_record import misstates_no_sum_of_the_record
from guard.review.checks.offers_nothing_gone import offers_nothing_gone
from guard.review.checks.promises_only_acts import promises_only_acts
from guard.review.checks.requires_something import requires_something
from guard.review.said import Said

CHECKS: list[Callable[[Said], None]] = [
    denies_once,
    requires_something,
    holds_at_its_moment,
    ends_where_it_is_said_to,
    leaves_no_other_way,
    offers_nothing_gone,
    claims_nothing_done,
    amounts_are_the_decisions,
    misstates_no_sum_of_the_record,
    dates_are_the_decisions,
    gives_no_time_to_pay,
    gives_no_more_time,
    adds_nothing,
    is_whole_where_it_says_so,
    amount_lasts_as_long,
    promises_only_acts,
    keeps_to_the_account,
    keeps_to_the_choice,
    keeps_to_the_rows,
    conditions_bear_on_it,
]
