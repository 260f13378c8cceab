import pytest

from tests.support.rows import catalogue


@pytest.fixture
def library(tmp_path):
    with catalogue(tmp_path) as made:
        yield made
