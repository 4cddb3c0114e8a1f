"""The page in headless Chromium, served by the real command."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        raise FileNotFoundError("Chromium is not on PATH. Install it, as with: apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def serving(arguments, environment=None):
    """Run Python with these arguments until the block ends. Yields the address that it prints, and its log's path."""
    with tempfile.NamedTemporaryFile() as file:
        log = Path(file.name)
        process = subprocess.Popen([sys.executable, *arguments], stdout=file, stderr=file, env=environment)
        try:
            while not (address := re.search(r"(http://\S+)\s", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield address[1], log
        finally:
            process.terminate()
            process.wait(60)


def page_at(address, path):
    """The address that the server prints may end in a token, which every page needs."""
    home, _, token = address.partition("/?")
    return f"{home}/{path}{'&' if '?' in path else '?'}{token}" if token else f"{home}/{path}"
