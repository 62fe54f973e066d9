"""A backup's file: a ZIP of a manifest, a snapshot and perhaps the secret.

The snapshot is an ordinary database of its release, so a later one reads it by migrating it.
"""

import shutil
import zlib
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from afterword.core.errors import InputError

FORMAT = 1
MANIFEST, DATABASE, SECRET = "afterword-backup.json", "afterword.sqlite3", "secret.key"


class _Format(BaseModel):
    format: int


class Manifest(BaseModel):
    format: int = FORMAT
    release: str
    made_at: datetime


def write(path: Path, manifest: Manifest, snapshot: Path, secret: str | None) -> None:
    path.touch(mode=0o600)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json())
        if secret:
            archive.writestr(SECRET, secret)
        archive.write(snapshot, DATABASE)
    with ZipFile(path) as archive:
        if archive.testzip():
            raise OSError("what was written cannot be read back")


def read(path: Path, snapshot: Path) -> tuple[Manifest, str | None]:
    """Unpacks to `snapshot`, and returns the manifest and the secret. ZIP's checksums cover every byte."""
    try:
        with ZipFile(path) as archive:
            if _Format.model_validate_json(text := archive.read(MANIFEST)).format > FORMAT:
                raise InputError.at("", "This backup is from a newer release. Install that to restore it.")
            with archive.open(DATABASE) as packed, snapshot.open("wb") as file:
                shutil.copyfileobj(packed, file, 2**20)
            secret = archive.read(SECRET).decode() if SECRET in archive.namelist() else None
            return Manifest.model_validate_json(text), secret
    except (BadZipFile, KeyError, EOFError, NotImplementedError, RuntimeError, ValidationError, zlib.error):
        raise InputError.at("", "This is cut off, damaged or not a backup of Afterword.") from None


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except BadZipFile:
        return False
