import pytest


@pytest.fixture(autouse=True)
def _use_temp_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
