"""Set up a private environment in .venv with nothing but Python, then do one job in it.

python run.py report        any rummy command: report, lab, simulate hula, ...
python run.py test          the quick tests; --slow runs the others, and --all runs both
python run.py test FILE     all the tests in a file; further arguments go to pytest
python run.py lint          ruff, mypy and import-linter
python run.py generate      the default presets, the schema and the tables of rule keys
python run.py benchmark     speed beside the peers
python run.py setup         only the set-up
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NEEDS = {
    "test": ["dev", "train"],
    "lint": ["dev", "train"],
    "setup": ["dev", "train"],
    "benchmark": ["benchmark"],
    "train": ["train"],
}


def call(*arguments: object, folder: Path | None = None) -> int:
    process = subprocess.Popen([str(argument) for argument in arguments], cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the job got it too, and ends in its own way
            continue


def pip_has_settings() -> bool:
    """Return whether pip has an index, a proxy or any other setting, from a file or from the environment."""
    return bool(subprocess.run([PYTHON, "-m", "pip", "config", "list"], capture_output=True).stdout.strip())


def install(*needs: str) -> None:
    """Install the package with these extras and dependency groups, as the lock file pins them, unless that is done."""
    import tomllib

    project, lock = ROOT / "pyproject.toml", ROOT / "requirements.lock"
    stamp = hashlib.sha256(project.read_bytes() + lock.read_bytes() + bytes(ROOT)).hexdigest()
    marks = [HOME / f"installed-{name}" for name in ("package", *needs)]
    if PYTHON.exists() and all(mark.exists() and mark.read_text() == stamp for mark in marks):
        return
    print(f"Setting up {HOME}. This takes up to a minute, once.", file=sys.stderr, flush=True)
    if call(sys.executable, "-m", "venv", HOME):
        raise SystemExit("Python cannot make an environment. On Debian or Ubuntu: apt install python3-venv")
    settings = tomllib.loads(project.read_text(encoding="utf-8"))
    listed = settings["dependency-groups"] | settings["project"]["optional-dependencies"]
    wanted = ["--quiet", "--constraint", lock.name, "--editable", "."]
    wanted += [requirement for name in needs for requirement in listed[name]]
    pip = [PYTHON, "-m", "pip", "--disable-pip-version-check", "install", "--no-compile"]
    uv = [PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON]
    # uv is several times as fast, but it ignores pip's settings.
    needs_pip = pip_has_settings() or call(*pip, "--quiet", "uv==0.14.0") or call(*uv, *wanted, folder=ROOT)
    if needs_pip and call(*pip, *wanted, folder=ROOT):
        raise SystemExit("The set-up failed; pip's reason is above. Mend that and run this again.")
    for mark in marks:
        mark.write_text(stamp)


def choose_tier(arguments: tuple[str, ...]) -> list[str]:
    """Return pytest's arguments, with a marker expression in place of --slow or --all."""
    others = [argument for argument in arguments if argument not in ("--slow", "--all")]
    if "--all" in arguments:
        return others
    if "--slow" in arguments:
        return ["-m", "slow", *others]
    names_a_file = any(argument.partition("::")[0].endswith(".py") for argument in others)
    return others if names_a_file else ["-m", "not slow", *others]


def main(job: str = "--help", *arguments: str) -> int:
    if job in ("--help", "-h"):
        print(__doc__)
        return 0
    install(*NEEDS.get(job, []))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the set-up leaves it to the first run to write the bytecode
    modules = {
        "test": [["pytest", "--numprocesses=auto", "--maxprocesses=4", *choose_tier(arguments)]],
        "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
        "benchmark": [["benchmarks.speed", *arguments]],
        "generate": [["scripts.generate"]],
        "setup": [],
    }
    if job not in modules:
        return call(PYTHON, "-m", "rummy", job, *arguments)
    commands = [[PYTHON, "-m", *module] for module in modules[job]]
    commands += [[PYTHON.with_name("lint-imports"), "--no-cache"]] * (job == "lint")
    return next((status for command in commands if (status := call(*command, folder=ROOT))), 0)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("Rummy Lab needs Python 3.11 or later.")
    raise SystemExit(main(*sys.argv[1:]))
