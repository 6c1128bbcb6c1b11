"""Reports. A notebook begins with ``start``, and writes with ``say``, ``answer``, ``text``, ``figure`` and ``table``.

``write_reports`` runs notebooks through Papermill, and turns them into Markdown, figures, tables and HTML.
"""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.reports.page.exhibits import figure, rule_file, table
    from rummy.reports.page.players import table_bot, table_scoring
    from rummy.reports.page.prose import answer, say, text, warn
    from rummy.reports.page.start import rule_settings, start
    from rummy.reports.running.checking import check_reports
    from rummy.reports.running.writing import write_reports

__all__ = [
    "answer",
    "check_reports",
    "figure",
    "rule_file",
    "rule_settings",
    "say",
    "start",
    "table",
    "table_bot",
    "table_scoring",
    "text",
    "warn",
    "write_reports",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "page.exhibits": ["figure", "rule_file", "table"],
        "page.players": ["table_bot", "table_scoring"],
        "page.start": ["rule_settings", "start"],
        "page.prose": ["answer", "say", "text", "warn"],
        "running.checking": ["check_reports"],
        "running.writing": ["write_reports"],
    },
)
