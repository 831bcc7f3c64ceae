import pytest

from gestrel.body.networks.runtime import Network


@pytest.fixture
def runs(monkeypatch):
    """Grows by one at each run of any network."""
    log, run = [], Network.run

    def counted(*arguments, **options):
        log.append(None)
        return run(*arguments, **options)

    monkeypatch.setattr(Network, "run", counted)
    return log
