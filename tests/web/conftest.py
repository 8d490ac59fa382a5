import pytest
from web.web_support import build_corpus, serving


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    return build_corpus(tmp_path_factory.mktemp("explorer") / "index")


@pytest.fixture(scope="session")
def shared_server(small_corpus, tmp_path_factory):
    review = tmp_path_factory.mktemp("decisions") / "review.tsv"
    with serving(small_corpus, review) as client:
        yield client, review


@pytest.fixture
def review(shared_server):
    shared_server[1].unlink(missing_ok=True)
    return shared_server[1]


@pytest.fixture
def client(shared_server, review):
    return shared_server[0]
