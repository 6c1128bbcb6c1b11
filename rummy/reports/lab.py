"""``rummy lab``: editable copies of the notebooks, opened in JupyterLab."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rummy.core.files import bundled, check_writable

FIRST = "first-steps.ipynb"


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the bundled notebooks that ``folder`` lacks, and return the copies. An existing file is never touched."""
    check_writable(folder / FIRST)
    copies = {source: folder / source.name for source in sorted(bundled("notebooks").glob("*.ipynb"))}
    return [Path(shutil.copyfile(source, copy)) for source, copy in copies.items() if not os.path.lexists(copy)]


def open_lab(folder: Path, options: Sequence[str]) -> int:
    """Run JupyterLab in ``folder``, with these command-line options, and return its exit code."""
    # The kernel called python3 may belong to another environment, so one for this interpreter is put first.
    with tempfile.TemporaryDirectory(prefix="rummy-kernel-") as data:
        kernel = Path(data, "kernels", "python3")
        kernel.mkdir(parents=True)
        launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec = {"argv": launch, "display_name": "Python 3 (Rummy Lab)", "language": "python"}
        (kernel / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
        search = os.pathsep.join(filter(None, [data, os.environ.get("JUPYTER_PATH")]))
        as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST}", *as_root, *options]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | {"JUPYTER_PATH": search})
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        signal.signal(signal.SIGINT, lambda *_: None)  # the terminal sends Ctrl-C to JupyterLab too, which asks first
        return server.wait()
