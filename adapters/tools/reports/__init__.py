"""Self-contained HTML pages, with no script and nothing fetched."""

from adapters.tools.reports.pages import audit_page, eval_page, figures_page, replay_page

__all__ = ["audit_page", "eval_page", "figures_page", "replay_page"]
