"""What a person does on the page in an afternoon: quick keys, Back, two tabs, and coming back to things."""

import random
import re
import socket
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests import made
from tests.ui.using import chosen, downloaded, first_tile, page_server, press, search
from wikisight.ui.markup import asset


def follow(tab, name):
    tab.get_by_role("link", name=name).filter(visible=True).last.click()


def pick(tab, field, option):
    box = tab.get_by_role("combobox", name=field).first
    box.wait_for()
    # To reach a box that is still unfolding, the browser would be made to scroll, and scrolling closes the list.
    tab.wait_for_function("() => !document.getAnimations().length")
    box.click()
    tab.keyboard.type(option)
    tab.get_by_role("option", name=option, exact=True).click()


def new_collection(served, folder, count):
    for number in range(count):
        made.picture(folder / f"{number:02}.png", list(made.COLOURS)[number % 4], seed=1000 + number)
    return served.library.ingest_images(folder).collection


def test_a_key_between_two_quick_drawings_counts(visit):
    """Streamlit cleans up after a drawing that is overtaken at once, and begins the next only some time later."""
    script = """async (source) => {
      const { default: draw } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
      const parentElement = document.body.appendChild(document.createElement("div")), sent = [];
      const data = { key: "desk", handled: 0, html: '<button data-act="tick" data-key="1"></button>' };
      const press = () => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true }));
      draw({ data, parentElement, setTriggerValue: (_, actions) => sent.push(actions.length) })?.();
      press();
      parentElement.remove();
      press();
      return sent;
    }"""
    assert visit().evaluate(script, asset("view.js")) == [1]


@pytest.mark.slow
def test_fifty_photos_at_ten_keys_a_second(visit, served, tmp_path):
    name, labels, chance = new_collection(served, tmp_path / "fifty", 50), ["calm", "cold", "dark"], random.Random(0)
    served.library.offer_labels(name, labels)
    wanted = {f"{number:02}.png": chance.sample(labels, chance.randrange(4)) for number in range(50)}
    tab = visit(f"label?collection={name}")
    expect(tab.get_by_role("status")).to_contain_text("50 left")
    keys = [key for its in wanted.values() for key in (*(str(labels.index(each) + 1) for each in its), "Enter")]
    began = time.monotonic()
    for number, key in enumerate(keys):
        time.sleep(max(0, began + number / 10 - time.monotonic()))
        tab.keyboard.press(key)
    expect(tab.get_by_text("Every label is known")).to_be_visible()
    assert chosen(served, name) == {photo: sorted(its) for photo, its in wanted.items() if its}


def test_enter_presses_the_button_that_was_clicked(visit, served, collection):
    served.library.offer_labels(collection, ["cold"])
    tab = visit(f"label?collection={collection}")
    press(tab, "Skip")
    expect(tab.locator(".context")).to_contain_text("blue-1.png")
    tab.keyboard.press("Enter")
    expect(tab.locator(".context")).to_contain_text("blue-2.png")
    tab.keyboard.press("1")
    expect(tab.get_by_role("checkbox", name="cold")).to_be_checked()
    press(tab, "Undo")
    expect(tab.get_by_role("checkbox", name="cold")).not_to_be_checked()
    tab.keyboard.press("Enter")
    tab.keyboard.press("ArrowRight")
    expect(tab.locator(".context")).to_contain_text("blue-3.png")
    assert len(served.library.worklist(collection).unfinished) == 32


@pytest.mark.parametrize("page", ["Label", "Describe"])
def test_a_close_up_leads_to_that_photo_and_back_to_the_search(visit, served, page):
    served.library.offer_labels("photos", ["cold"])
    tab = visit("?q=green&page=2&folder=photos")
    expect(tab.locator(".tile")).to_have_count(8)
    name = first_tile(tab).inner_text()
    tab.locator(".tile .shot").first.click()
    tab.get_by_role("dialog").get_by_role("link", name=page).click()
    expect(tab).to_have_title(re.compile(page))
    expect(tab.get_by_role("img", name=name)).to_be_visible()
    tab.go_back()
    expect(tab.get_by_role("dialog")).to_contain_text(name)
    expect(tab).to_have_url(re.compile(r"q=green&page=2&folder=photos"))
    expect(tab.locator(".tile")).to_have_count(8)


def test_more_like_this_keeps_the_filters_and_starts_at_the_top(visit):
    tab = visit("?q=green&folder=photos")
    expect(tab.locator(".tile")).to_have_count(24)
    tab.set_viewport_size({"width": 700, "height": 600})
    tab.locator(".tile .shot").last.click()
    tab.get_by_role("dialog").get_by_role("button", name="More like this").click()
    expect(tab.get_by_text("Like this", exact=True)).to_be_in_viewport()
    expect(tab).to_have_url(re.compile(r"\?folder=photos&like=\d+$"))
    expect(tab.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize(("path", "sign"), [("search?collection=photos", ".example"), ("describe", "article")])
def test_back_takes_an_upload_away(visit, tmp_path, path, sign):
    tab = visit(path)
    expect(first_tile(tab)).to_be_visible()
    tab.locator("input[type=file]").set_input_files(made.picture(tmp_path / "new.png", "blue", seed=50))
    expect(tab.locator(sign).first).to_be_visible()
    tab.go_back()
    expect(tab.locator(sign)).to_have_count(0)
    tab.go_forward()
    expect(tab.locator(sign).first).to_be_visible()


def test_what_is_shown_is_what_is_applied_and_is_kept(visit):
    tab = visit("?collection=gone&q=green")
    expect(tab.get_by_text("There is no “gone” to choose")).to_be_visible()
    expect(first_tile(tab)).to_contain_text("green-")
    follow(tab, "Describe")
    tab.get_by_role("textbox", name="look up articles").fill("Blueness")
    tab.keyboard.press("Enter")
    expect(tab.locator("article h3")).to_have_text(["blue"])
    follow(tab, "Search")
    expect(tab.get_by_role("textbox", name="Search")).to_have_value("green")
    tab = visit("?collection=photos&label=Emu")
    expect(tab.get_by_text("No picture has the label")).to_be_visible()
    pick(tab, "Collection", "archive")
    press(tab, "label: Emu")
    expect(tab.locator(".tile")).to_have_count(1)


def test_a_double_click_on_next_opens_nothing(visit):
    tab = visit("?collection=photos")
    expect(tab.locator(".tile")).to_have_count(24)
    tab.locator(".tile .shot").first.dispatch_event("click", {"detail": 2})
    tab.get_by_role("button", name="Next").dblclick()
    expect(tab.locator(".tile")).to_have_count(8)
    expect(tab).not_to_have_url(re.compile("item="))


@pytest.mark.slow
def test_a_stopped_folder_resumes_with_its_labels(visit, served, tmp_path):
    made.picture(tmp_path / "my trip" / "owl" / "a.png", "red", seed=71)
    tab = visit("library")
    with served.library._db.transaction() as tx:
        tx.lock("collections")
        tab.get_by_text("Subfolders are labels").click()
        tab.get_by_role("textbox", name="Path").fill(f'"{tmp_path / "my trip"}"')
        tab.keyboard.press("Enter")
        press(tab, "Stop")
        tab.wait_for_timeout(1000)
    expect(tab.get_by_text("Stopped.")).to_be_visible()
    follow(tab, "Describe")
    follow(tab, "Library")
    press(tab, "Resume")
    expect(tab.locator(".success")).to_contain_text("Pictures in my trip: 1.")
    assert served.library.labels("my trip") == ["owl"]


@pytest.mark.slow
def test_missing_rows_are_listed_and_a_collection_is_removed(visit, served, tmp_path):
    made.picture(tmp_path / "a.png", "red", seed=72)
    (tmp_path / "list.csv").write_text("image,caption\na.png,here\ngone.png,lost\n,nameless")
    tab = visit("library")
    tab.get_by_text("Table", exact=True).click()
    expect(tab.get_by_role("textbox", name="Path")).to_have_attribute("placeholder", re.compile("csv"))
    tab.get_by_role("textbox", name="Collection").fill("doubled")
    tab.get_by_role("textbox", name="Path").fill(str(tmp_path / "list.csv"))
    tab.keyboard.press("Enter")
    expect(tab.locator(".success")).to_be_visible()
    for name in ("gone.png", "line 4"):
        expect(tab.get_by_role("row", name=name)).to_be_visible()
    tab.get_by_text("Remove a collection").click()
    pick(tab, "Collection to remove", "doubled")
    press(tab, "See what would go")
    expect(tab.get_by_text("This removes")).to_contain_text("items: 1")
    assert served.library.count("doubled") == 1
    press(tab, "Remove for good")
    expect(tab.get_by_role("cell", name="doubled")).to_have_count(0)
    assert "doubled" not in [each.name for each in served.library.collections()]


@pytest.mark.slow
def test_hubs_in_two_tabs_with_totals_and_unknown_labels(visit, served, tmp_path):
    library, name = served.library, new_collection(served, tmp_path / "hubs", 60)
    for card in library.items(name, limit=40):
        library.set_labels(name, card.item_id, {"odd": card.position in (0, 1, 2, 3)})
    tabs = {k: visit(f"hubs?collection={name}&kind=orphans&k={k}&page=9") for k in (1, 2)}
    for k, tab in tabs.items():
        total = library.hubs(name, "orphans", neighbours=k).total
        expect(tab.get_by_text(f"There are {total} here")).to_be_visible()
        expect(tab.locator(".tile")).to_have_count((total - 1) % 24 + 1)
    tab = visit(f"hubs?collection={name}&kind=bad_hubs")
    expect(tab.locator(".misled").first).to_be_visible()
    numbers = {
        kind: {int(each.get_attribute("title")[:2]) for each in tab.locator(f".{kind} .shot").all()}
        for kind in ("misled", "unknown")
    }
    assert max(numbers["misled"]) < 40 <= min(numbers["unknown"])
    tab.get_by_role("spinbutton", name="Neighbours").fill("200")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(re.compile("k=200"))
    expect(tab.locator(".problem")).to_contain_text("lower “Neighbours”")


@pytest.mark.slow
def test_a_report_counts_what_was_read_fits_a_phone_and_says_when_it_is_old(visit, served, tmp_path):
    made.picture(tmp_path / "sixty" / "all" / "cut.png", seed=73, size=(200, 200))
    (tmp_path / "sixty" / "all" / "cut.png").write_bytes((tmp_path / "sixty" / "all" / "cut.png").read_bytes()[:2000])
    for number in range(60):
        made.picture(tmp_path / "sixty" / "all" / f"{number}.png", seed=2000 + number)
    library = served.library
    name = library.ingest_images(tmp_path / "sixty", folder_labels=True).collection
    tab = visit(f"reports?collection={name}")
    press(tab, "Run report")
    report = tab.frame_locator(".ws iframe")
    expect(report.get_by_role("row", name="all").first.get_by_role("cell")).to_have_text(["all", "60", "60", "1.000"])
    expect(report.get_by_text("Figure 10.")).to_contain_text("there are no bad hubs")
    tab.set_viewport_size({"width": 360, "height": 700})
    assert all(chart.bounding_box()["width"] < 360 for chart in report.locator(".wide img").all())
    tab.set_viewport_size({"width": 1300, "height": 1000})
    follow(tab, "Describe")
    library.set_labels(name, library.items(name)[0].item_id, {"all": False})
    expect(tab).to_have_title(re.compile("Describe"))
    tab.go_back()
    expect(tab.get_by_text("The library has changed since")).to_be_visible()


def test_one_class_for_two_spellings_and_plain_headers(visit, collection):
    tab = visit(f"classify?collection={collection}&classes=red_wall,red wall,blue")
    expect(tab.locator(".group h2").first).to_be_visible()
    expect(tab.locator(".toolbar option", has_text="wall")).to_have_count(1)
    assert [name for name in downloaded(tab, "Download table")[0] if ":" in name] == []


@pytest.mark.slow
def test_colleagues_search_upload_and_download_from_another_address(visit, served, tmp_path):
    own = (each.address for its in psutil.net_if_addrs().values() for each in its if each.family == socket.AF_INET)
    if (host := next((each for each in own if not each.startswith("127.")), None)) is None:
        pytest.skip("This machine has only loopback.")
    with page_server(served.environment, "--host", host) as (address, _):
        tab = visit("?collection=photos", address)
        expect(first_tile(tab)).to_be_visible()
        search(tab, "green")
        expect(first_tile(tab)).to_contain_text("green-")
        tab.locator("input[type=file]").set_input_files(made.picture(tmp_path / "new.png", "yellow", seed=50))
        expect(first_tile(tab)).to_contain_text("yellow-")
        assert "yellow-" in downloaded(tab, "Download rows")[0]["path"]
        tab.close()
