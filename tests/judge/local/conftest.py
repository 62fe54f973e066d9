import pytest

from afterword.judge.local.notes import Notes


@pytest.fixture
def notes(tmp_path):
    (model := tmp_path / "model.gguf").write_bytes(b"weights")
    return Notes(tmp_path / "notes", model)
