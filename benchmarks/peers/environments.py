"""A virtual environment for each peer, and one for Afterword as a user would install it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.peers.processes import MB

CHECKOUT = Path(__file__).parents[2]
UV = shutil.which("uv", path=Path(sys.executable).parent) or "uv"
SCRIPTS = {
    "judge": ["mock_judge.py"],
    "phoenix": ["peer_phoenix.py", "peer_phoenix_server.py"],
    "deepeval": ["peer_deepeval.py"],
    "mlflow": ["peer_mlflow.py"],
}


def requirements(scripts, name):
    """Each script names its own on its first line."""
    lines = ((scripts / script).read_text().partition("\n")[0] for script in SCRIPTS[name])
    return sorted({wanted for line in lines for wanted in line.removeprefix("# requirements:").split()})


def of_peer(scripts, work, name):
    """Kept until its requirements change."""
    folder, wanted = work / name, requirements(scripts, name)
    installed = folder / "requirements.txt"
    if not installed.exists() or installed.read_text().split() != wanted:
        _create(folder, *wanted)
        installed.write_text("\n".join(wanted))
    return folder


def of_afterword(work):
    with tempfile.TemporaryDirectory() as built:
        _uv("build", "--wheel", "--out-dir", built, CHECKOUT)
        locked = CHECKOUT / "requirements" / "product.txt"
        _create(work / "afterword", "--constraint", locked, *Path(built).glob("*.whl"))
    return work / "afterword"


def size(folder):
    """uv installs without bytecode, and pip with it. Neither figure has the interpreter."""
    files = {
        path: path.stat().st_size for path in folder.rglob("*") if path.is_file() and not path.is_symlink()
    }
    bytecode = sum(length for path, length in files.items() if path.suffix == ".pyc")
    return {"mb": (sum(files.values()) - bytecode) / MB, "compiled_mb": sum(files.values()) / MB}


def _create(folder, *wanted):
    _uv("venv", "--clear", "--python", sys.executable, folder)
    # Compiled, or a start would be timed with the compiler in it.
    _uv("pip", "install", "--compile-bytecode", "--python", folder, *wanted)


def _uv(*arguments):
    subprocess.run([UV, "--quiet", *map(str, arguments)], check=True)
