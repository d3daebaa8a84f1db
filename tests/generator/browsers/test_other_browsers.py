"""A lesson and its deck in Firefox and in WebKitGTK, which has Safari's engine."""

import os
import subprocess
import warnings
from contextlib import ExitStack, contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


@contextmanager
def firefox(need):
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox-esr")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(need):
    """It has no headless mode, so it gets a screen of its own."""
    program, command = need("WebKitWebDriver"), [need("Xvfb"), "-displayfd", "1"]
    with ExitStack() as stack:
        screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(screen.terminate)
        environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        service = webdriver.WebKitGTKService(program, env=environment)
        with warnings.catch_warnings():
            # Selenium warns of its own call.
            warnings.filterwarnings("ignore", "setting remote_server_addr", DeprecationWarning)
            driver = stack.enter_context(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))
        yield driver


class Tab:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def open(self, path):
        self.driver.get(self.address + path)

    def until(self, condition, seconds=30):
        return WebDriverWait(self.driver, seconds, 0.1).until(lambda _: condition())

    def find(self, selector):
        """The element, in the middle of the window, where the bar does not cover it."""
        element = self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
        return element

    def shows(self, selector, text, seconds=30):
        return self.until(lambda: text in self.find(selector).text, seconds)

    def style(self, selector, name):
        script = "return getComputedStyle(arguments[0]).getPropertyValue(arguments[1])"
        return self.driver.execute_script(script, self.find(selector), name)


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request, need, served):
    with request.param(need) as driver:
        yield Tab(driver, served)


def test_a_lesson_has_its_formulas_terms_and_themes(tab):
    tab.open("en/one/")
    assert tab.find("#eq-long .math > svg").rect["width"] > 400
    assert tab.style("a.term", "text-decoration-style") == "dotted"
    assert tab.style(".math math", "-webkit-user-select") == "none"
    assert "more-right" in tab.find(".scroll").get_attribute("class")
    for paper in ("rgb(21, 25, 30)", "rgb(255, 255, 255)"):
        tab.find("button.theme").click()
        assert tab.style("body", "background-color") == paper


def test_a_slider_redraws_its_figure_which_also_grows(tab):
    tab.open("en/one/")
    stage = tab.find(".explorer-stage")

    def drawing():
        return tab.driver.execute_script("return arguments[0].shadowRoot?.innerHTML", stage)

    first = tab.until(drawing)
    tab.find(".explorer input").send_keys(Keys.ARROW_RIGHT)
    assert tab.shows(".explorer-value", "3")
    assert drawing() != first
    width = stage.rect["width"]
    stage.send_keys(Keys.ENTER)
    assert tab.find(".zoom .explorer-stage").rect["width"] > width


def test_quizzes_are_marked(tab):
    tab.open("en/one/")
    tab.find("#quiz-choice .choice:not(.correct) input").click()
    tab.find("#quiz-choice button").click()
    assert tab.shows("#quiz-choice", "Because not.")
    tab.find("#quiz-number input").send_keys("224 g", Keys.ENTER)
    assert tab.shows("#quiz-number [role=status]", "Correct.")


def test_search_leads_to_a_section(tab):
    tab.open("en/")
    tab.find(".search-open").click()
    tab.find(".search input").send_keys("regularisation")
    tab.find(".search li a").click()
    assert tab.until(lambda: tab.driver.current_url.endswith("#regularisation"))


def test_code_runs_with_numpy(tab):
    tab.open("en/one/")
    tab.find("#ex-code button[name=run]").click()
    assert tab.shows("#ex-code pre.output", "6", seconds=180)


def test_a_deck_turns_its_pages(tab):
    tab.open("en/one/slides.html")
    tab.find("body").send_keys(Keys.PAGE_DOWN)
    assert tab.until(lambda: tab.driver.current_url.endswith("#2"))
    shown = [one for one in tab.driver.find_elements(By.CSS_SELECTOR, ".slide") if one.text]
    assert len(shown) == 1
    assert 0 < shown[0].rect["width"] <= tab.driver.execute_script("return innerWidth") + 1


def test_the_presenter_window_and_the_deck_keep_in_step_from_disk(tab, small_site):
    driver, own = tab.driver, tab.driver.current_window_handle
    driver.get((small_site.parent / "instructor/en/one/slides.html").as_uri())
    tab.find("body").send_keys("n")
    (other,) = tab.until(lambda: set(driver.window_handles) - {own})
    try:
        for sender, receiver, address in ((other, own, "#2"), (own, other, "#3")):
            driver.switch_to.window(sender)
            tab.find("body.linked").send_keys(Keys.PAGE_DOWN)
            driver.switch_to.window(receiver)
            assert tab.until(lambda address=address: driver.current_url.endswith(address))
    finally:
        driver.switch_to.window(other)
        driver.close()
        driver.switch_to.window(own)
