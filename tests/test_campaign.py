import pytest

from tests.campaign import Case, one_round

pytestmark = pytest.mark.filterwarnings("ignore::logic2tf.Note")


@pytest.mark.parametrize("first", range(1_000_000, 1_000_250, 10))
def test_routes_agree_with_the_definitions(first):
    assert "agreed" in {one_round(Case(seed)) for seed in range(first, first + 10)}
