import pytest

import wordkin


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    return wordkin.demo(tmp_path_factory.mktemp("walkthroughs") / "demo.wordkin").path
