import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web.web_support import build_corpus, serving, with_a_change

import wordkin

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    return build_corpus(tmp_path_factory.mktemp("explorer") / "index")


@pytest.fixture(scope="session")
def shared_server(small_corpus, tmp_path_factory):
    review = tmp_path_factory.mktemp("decisions") / "review.tsv"
    with serving(small_corpus, review) as client:
        yield client, review


@pytest.fixture(scope="session")
def changed_index(tmp_path_factory):
    """The folder of a corpus in which "mouse" has two senses, one in each period."""
    with_a_change(folder := tmp_path_factory.mktemp("changed") / "index")
    return folder


@pytest.fixture(scope="session")
def changed(changed_index):
    """The address of a server over that corpus."""
    with serving(wordkin.open(changed_index), changed_index.with_name("review.tsv")) as client:
        yield client.base_url


@pytest.fixture
def review(shared_server):
    shared_server[1].unlink(missing_ok=True)
    return shared_server[1]


@pytest.fixture
def client(shared_server, review):
    return shared_server[0]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no browser found: install Debian's chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, client):
    context = browser.new_context(base_url=str(client.base_url))
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
    yield page
    context.close()
    assert not errors
