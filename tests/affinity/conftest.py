import pytest
from affinity.affinity_support import small_corpora


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    return small_corpora(tmp_path_factory.mktemp("corpora"))
