"""The figures that a lead is asked for, counted from the log in one pass. docs/figures.md defines each."""

from bot.desk.figures.period import Period, read_period
from bot.desk.figures.tally import Figures, Tally, figures_of

__all__ = ["Figures", "Period", "Tally", "figures_of", "read_period"]
