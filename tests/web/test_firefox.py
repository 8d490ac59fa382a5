"""One walk through the page in real Firefox."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait
from web.web_support import EXAMPLE_VIEWS, decided

_TEXTS = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"


@pytest.fixture
def firefox():
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not program or not driver:
        pytest.skip("needs firefox and geckodriver, which conda-forge has")
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = program
    # No name resolves, so the browser's own services reach nothing.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        yield browser


def test_a_walk_through_the_main_views(firefox, client, review):
    def wait_for(selector, text=""):
        found = WebDriverWait(firefox, 30, poll_frequency=0.05)
        found.until(lambda _: any(text in each for each in firefox.execute_script(_TEXTS, selector)), text)
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def press(*keys):
        webdriver.ActionChains(firefox).send_keys(*keys).perform()

    firefox.get(str(client.base_url))
    wait_for("h1", "index")
    press("ho")
    wait_for("[role=option]", "hot")
    press("t", Keys.ENTER)
    wait_for("h1", "hot")
    press(Keys.DOWN, "a")
    wait_for("#toast", "Accepted: hot → ")
    assert len(decided(review)) == 1
    firefox.find_element(By.CSS_SELECTOR, ".neighbors").find_element(By.LINK_TEXT, "cold").click()
    wait_for(".affinity a.bar[aria-label^='2 words after']").click()
    wait_for("h2", "1–12 of 12 lines")
    wait_for(".line").click()
    wait_for(".passage", "They blew hot and cold.")
    firefox.back()
    wait_for("h1", "hot and cold")
    firefox.find_element(By.LINK_TEXT, "Review").click()
    wait_for(".lead", "1 accepted · 0 rejected")
    for path in EXAMPLE_VIEWS:
        firefox.get(f"{client.base_url}{path[1:]}")
        wait_for("body:not(.working) main:not([aria-busy]):not(:has(.loading)) h1")
        assert firefox.execute_script(_TEXTS, "main [role=alert], .failure") == [], path
