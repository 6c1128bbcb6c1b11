"""The line of ``requirements.txt`` that pins the lab to a source and a commit."""

import json
import re
import subprocess
import warnings
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rummy.core.errors import RummyError, quoted
from rummy.core.files import PACKAGE

_NAME = "rummy-lab"
_FIX = "Name the lab's git repository, like: --source https://github.com/OWNER/rummy-lab.git"
_SCHEMES = ("https", "http", "ssh", "git", "file")
_SCP_STYLE = re.compile(r"^([^/\\:]{2,}):(?!//)/?")  # as for git, a colon before any slash; but C: is a drive
_LOGIN = re.compile(r"(https?://)([^/]*)@(.*)")
VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")  # pip fills these in from the environment
_NO_REPOSITORY = re.compile(r"\s|^http.*/(tree|blob)/|\.(zip|whl|gz)$")  # a web page or an archive


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


def _git(folder: Path, *arguments: str) -> str:
    """Return what git prints, or nothing if it fails or the folder is not the top of a repository."""
    if not any((folder / name).exists() for name in (".git", "HEAD")):
        return ""
    try:
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return run.stdout.strip()


def is_address(text: str) -> bool:
    """Return whether git would take this for a URL or for ``host:path``, and not for a folder."""
    return "://" in text or bool(_SCP_STYLE.match(text))


def _as_url(source: str) -> str:
    """Return any address or folder that git takes as a URL."""
    url = _SCP_STYLE.sub(r"ssh://\1/", source.removeprefix("git+"))
    return url if "://" in url else Path(url).expanduser().resolve().as_uri()


def _without_secret(url: str) -> str:
    """Return the URL without its login, which would be committed, unless that ends in a variable like ``${TOKEN}``."""
    found = _LOGIN.fullmatch(url)
    if not found or VARIABLE.fullmatch(found[2].rpartition(":")[2]):
        return url
    _warn("The login in the lab's address is left out. If CI needs one, use --source 'https://${TOKEN}@HOST/PATH'.")
    return found[1] + found[3]


def _local_folder(url: str) -> Path | None:
    return Path(url2pathname(urlsplit(url).path)) if url.startswith("file:") else None


def _installed_from() -> tuple[str, str]:
    """Return the URL that pip installed this copy from, and its commit. Either is empty if it is not known."""
    try:
        origin = json.loads(metadata.distribution(_NAME).read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    url = origin.get("url", "")
    if "vcs_info" in origin:
        return _as_url(url), origin["vcs_info"]["commit_id"]
    clone = _local_folder(url)
    if not clone or not (commit := _git(clone, "rev-parse", "HEAD")):
        return url, ""
    if _git(clone, f"--work-tree={PACKAGE.parent}", "diff", "--name-only", "HEAD", "--", PACKAGE.name):
        _warn(f"This copy of the lab differs from commit {commit[:7]} of {clone}, so CI may get other results.")
    if not (remote := _git(clone, "remote", "get-url", "origin")):
        return url, commit
    if not _git(clone, "branch", "--remotes", "--contains", commit):
        _warn(f"Commit {commit[:7]} of {clone} is not pushed. Push it, or CI cannot install it.")
    return _as_url(remote), commit


def _named_source(source: str) -> tuple[str, str]:
    """Return the URL in ``URL[@REF]``, and the commit or the ref to pin. No other machine is asked for it."""
    parts = urlsplit(_as_url(source))
    path, _, ref = parts.path.replace("%40", "@").partition("@")
    url = f"{parts.scheme}://{parts.netloc}{path}"
    if parts.scheme not in _SCHEMES or not path.strip("/") or _NO_REPOSITORY.search(url + ref):
        raise RummyError(f"--source cannot be {quoted(source)}. {_FIX}")
    if not (folder := _local_folder(url)):
        return url, ref or _installed_from()[1]
    if not (commit := _git(folder, "rev-parse", "--verify", "--end-of-options", f"{ref or 'HEAD'}^{{commit}}")):
        raise RummyError(f"{folder} is no git repository with a commit {ref or 'HEAD'}. {_FIX}")
    return url, commit


def requirement(source: str | None = None) -> str:
    """Return a requirement for the lab at ``source``, or by default at the place that it was installed from.

    It warns if CI may be unable to install it, and raises ``RummyError`` if the source is bad or unknown.
    """
    url, commit = _installed_from() if source is None else _named_source(source)
    if not url:  # by its name alone, pip might install a stranger's package
        raise RummyError(f"It is not known where this copy of the lab came from. {_FIX}")
    url = _without_secret(url)
    if _local_folder(url):
        _warn(f"The lab is pinned to {url}, which GitHub cannot reach. Put a public address in requirements.txt.")
        url = url.replace("file:///", "file://localhost/")  # Python 3.11's pip refuses a git URL with no host
    elif not url.startswith("http"):
        _warn(f"CI needs a key to fetch {url}. An https address in requirements.txt needs none.")
    if commit and not re.fullmatch("[0-9a-f]{7,}", commit):
        _warn(f"{commit} is no commit. If it moves, CI keeps what it has cached and a new install does not.")
    if commit:
        return f"{_NAME} @ git+{url}@{commit}"
    if source is None:  # a wheel, an archive or a plain folder
        return f"{_NAME} @ {url}"
    _warn("The lab's commit is not known, so CI installs the newest. To pin one, add @COMMIT in requirements.txt.")
    return f"{_NAME} @ git+{url}"
