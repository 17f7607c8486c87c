import pytest

from gemsim.play import registry


@pytest.fixture(autouse=True, scope="module")
def _forget_the_game():
    yield
    registry.forget("own")
