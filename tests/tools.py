"""Fixtures for what tests need beyond Python. A missing tool skips a test, but fails it in CI."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

NODE_MODULES = Path(__file__).parent / "node_modules"
APT = "sudo apt-get install"
CONDA = "micromamba install --channel conda-forge"

PROGRAMS = {
    "actionlint": f"{CONDA} actionlint",
    "chromium": f"{APT} chromium",
    "firefox-esr": f"{APT} firefox-esr",
    "geckodriver": f"{CONDA} geckodriver",
    "git": f"{APT} git",
    "hunspell": f"{APT} hunspell",
    "pandoc": f"{CONDA} pandoc",
    "verapdf": f"{CONDA} verapdf",
    "WebKitWebDriver": f"{APT} webkit2gtk-driver",
    "Xvfb": f"{APT} xvfb",
    **dict.fromkeys(
        ("pdffonts", "pdfimages", "pdfinfo", "pdftoppm", "pdftotext"), f"{APT} poppler-utils"
    ),
}
DICTIONARIES = {
    "bg_BG": f"{APT} hunspell hunspell-bg",
    "en_GB": f"{APT} hunspell hunspell-en-gb",
    "fr_FR": f"{APT} hunspell hunspell-fr",
}
NPM_PACKAGES = dict.fromkeys(("axe-core", "commonmark-spec"), "make tests/node_modules/stamp")
INSTALL = PROGRAMS | DICTIONARIES | NPM_PACKAGES


@cache
def locate(name):
    if name in NPM_PACKAGES:
        return NODE_MODULES / name if (NODE_MODULES / name).is_dir() else None
    if name in DICTIONARIES:
        if not locate("hunspell"):
            return None
        trial = subprocess.run(["hunspell", "-d", name, "-l"], input=b"", capture_output=True)
        return name if trial.returncode == 0 else None
    return shutil.which(name)


@pytest.fixture(scope="session")
def need():
    """`need(name)` gives a program's path, an npm package's folder or a dictionary's name."""

    def require(name):
        message = f"{name} is missing. Install it with: {INSTALL[name]}"
        if found := locate(name):
            return found
        if os.environ.get("CI"):
            pytest.fail(message, pytrace=False)
        pytest.skip(message)

    return require


@pytest.fixture(scope="session")
def browser(need):
    """Headless Chromium. Playwright holds this thread's event loop, so `asyncio.run` cannot."""
    from playwright.sync_api import sync_playwright

    executable = need("chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        yield chromium
        chromium.close()
