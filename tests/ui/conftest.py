"""`wikisight ui` on a real library, and Chromium to use it with."""

import csv
import os
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import made
from tests.browser import chromium, page_at
from tests.ui.using import MARKUP, ODD_NAME, page_server
from wikisight import Library
from wikisight.spaces import models

expect.set_options(timeout=30_000)


@dataclass
class Served:
    address: str
    library: Library
    environment: dict
    folder: Path


@pytest.fixture(scope="module")
def served(server, tiny_model, tmp_path_factory):
    """`photos` has eight of each colour. The drive of `archive`, whose captions are full of markup, is unplugged."""
    folder, url = tmp_path_factory.mktemp("page"), server.new_database()
    for number in range(8):
        for colour in made.COLOURS:
            made.picture(folder / "photos" / f"{colour}-{number}.png", colour, seed=number)
    made.picture(folder / "drive" / ODD_NAME, "red", seed=99)
    with (folder / "drive" / "archive.csv").open("w", newline="") as file:
        rows = [["image", "caption", "paragraph", "licence"], [ODD_NAME, MARKUP, "# A <i>wall</i>", "CC0 1.0"]]
        csv.writer(file).writerows(rows)
    with pytest.MonkeyPatch.context() as patch, Library(url) as library:
        patch.setattr(models, "SIGLIP", str(tiny_model))
        patch.setenv("WIKISIGHT_CACHE", str(tiny_model.parent / "cache"))
        library.ingest_images(folder / "photos")
        library.ingest_wikimage(folder / "drive" / "archive.csv", "archive")
        shutil.rmtree(folder / "drive")
        made.add_articles(library, folder, {name: f"{name} is the colour of {name}ness." for name in made.COLOURS})
        environment = os.environ | {"WIKISIGHT_DB": url}
        with page_server(environment) as (address, _):
            yield Served(address, library, environment, folder)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, served):
    """Opens a tab. Whatever a test does in it, nothing may be asked of another site, nor any script fail."""
    asked, failures, homes = [], [], []

    def open_tab(path="", address=served.address):
        tab = tabs.enter_context(context.new_page())
        tab.on("request", lambda request: asked.append(request.url))
        tab.on("pageerror", lambda error: failures.append(error))
        homes.append(f"{address.partition('/?')[0]}/")
        tab.goto(page_at(address, path))
        return tab

    with browser.new_context(viewport={"width": 1300, "height": 1000}) as context, ExitStack() as tabs:
        yield open_tab
    assert [url for url in asked if not url.startswith((*homes, "blob:", "data:")) or "fetched" in url] == []
    assert failures == []


@pytest.fixture
def collection(served, request):
    """A copy of `photos` that one test may label."""
    return served.library.ingest_images(served.folder / "photos", request.node.name[5:25]).collection
