"""Reports. A notebook begins with ``start``, and writes with ``say``, ``answer``, ``text``, ``figure`` and ``table``.

``write_reports`` runs notebooks through Papermill, and turns them into Markdown, figures, tables and HTML.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
