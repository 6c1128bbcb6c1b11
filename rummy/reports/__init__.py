"""Reports: notebooks run through Papermill into Markdown, figures, tables and HTML."""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.reports.checking import check_reports
    from rummy.reports.writing import write_reports

__all__ = ["check_reports", "write_reports"]

__getattr__, __dir__ = lazy_names(__name__, __all__, {"checking": ["check_reports"], "writing": ["write_reports"]})
