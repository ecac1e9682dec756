import pytest


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("WSI_HOME", str(tmp_path_factory.mktemp("home")))
