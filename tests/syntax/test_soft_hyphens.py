import pytest

from dr.syntax.addresses import normalise


@pytest.mark.parametrize("given", ["https://har\xadbour.org/a", "har\xadbour.org/a"])
def test_a_soft_hyphen_is_no_part_of_a_host(given):
    assert normalise(given) == "https://harbour.org/a"
