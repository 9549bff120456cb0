import pytest

from tests.campaign import one_round


@pytest.mark.parametrize("seed", range(1_000_000, 1_000_080))
def test_all_routes_agree(seed):
    assert one_round(seed).startswith(("ltl", "fo"))
