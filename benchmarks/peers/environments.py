"""A virtual environment for each peer, and one for Afterword as a user would install it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.peers.processes import MB

CHECKOUT = Path(__file__).parents[2]
UV = shutil.which("uv", path=Path(sys.executable).parent) or "uv"
SCRIPTS_FOLDER = Path(__file__).with_name("scripts")
SCRIPTS = {
    "phoenix": ["peer_phoenix.py", "peer_phoenix_server.py"],
    "deepeval": ["peer_deepeval.py"],
    "mlflow": ["peer_mlflow.py"],
}


def requirements(name):
    """Each script names its own on its first line."""
    lines = ((SCRIPTS_FOLDER / script).read_text().partition("\n")[0] for script in SCRIPTS[name])
    return sorted({wanted for line in lines for wanted in line.removeprefix("# requirements:").split()})


def of_peer(work, name):
    """Kept until its requirements change."""
    folder, wanted = work / name, requirements(name)
    installed = folder / "requirements.txt"
    if not installed.exists() or installed.read_text().split() != wanted:
        _install(folder, *wanted)
        installed.write_text("\n".join(wanted))
    return folder


def of_afterword(work):
    """The wheel of the checkout as it is now, the locked dependencies, and nothing else."""
    folder = work / "afterword"
    with tempfile.TemporaryDirectory() as built:
        _uv("build", "--wheel", "--out-dir", built, CHECKOUT)
        [wheel] = Path(built).glob("*.whl")
        locked = CHECKOUT / "requirements" / "product.txt"
        _install(folder, "--constraint", locked, "--reinstall-package", "afterword", wheel)
    return folder


def size(folder):
    """On disk, as `du` counts it. uv installs without bytecode, and pip with it."""
    used = {path: path.lstat().st_blocks * 512 / MB for path in folder.rglob("*")}
    plain = sum(mb for path, mb in used.items() if "__pycache__" not in path.parts)
    return {"mb": plain, "compiled_mb": sum(used.values())}


def _install(folder, *wanted):
    if not folder.exists():
        _uv("venv", "--python", sys.executable, folder)
    # Compiled, or a start would be timed with the compiler in it.
    _uv("pip", "install", "--exact", "--compile-bytecode", "--python", folder, *wanted)


def _uv(*arguments):
    subprocess.run([UV, "--quiet", *map(str, arguments)], check=True)
