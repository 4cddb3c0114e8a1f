"""Commands that meet, and things that break: an answer or one line, and never a wrong row."""

import os
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import psycopg
import pytest

from tests import made
from tests.faults import finish, server_of, start, wait_for
from wikisight import Library, Progress, WikisightError
from wikisight.database import claims, watch
from wikisight.encoders import dual
from wikisight.processes import CrashProofPool
from wikisight.spaces import decoding


class Pause(Progress):
    """Holds a command up when it starts a task of this name."""

    def __init__(self, task):
        self.name, self.reached, self.go = task, threading.Event(), threading.Event()

    @contextmanager
    def task(self, name, total=None):
        if name.startswith(self.name):
            self.reached.set()
            assert self.go.wait(60)
        yield lambda steps: None


@pytest.fixture
def colours(library, tiny, photos, tmp_path):
    library.ingest_images(photos / "red", "other")
    (tmp_path / "colours.txt").write_text("\n".join(made.COLOURS))
    library.ingest_classes(tmp_path / "colours.txt", "colours")
    library.backup(tmp_path / "saved.zip")
    return tmp_path


@pytest.mark.parametrize(
    ("task", "blow"),
    [
        ("Reading files", lambda it, home: it.restore(home / "saved.zip", overwrite=True)),
        ("Encoding", lambda it, home: it.remove("photos")),
        ("Ranking", lambda it, home: it.remove("photos")),
        ("Adapting", lambda it, home: it.remove(classes="colours")),
        ("Adapting", lambda it, home: it.ingest_classes(home / "two.txt", "colours")),
    ],
)
def test_nothing_is_taken_from_under_a_running_command(library, colours, photos, monkeypatch, task, blow):
    monkeypatch.setattr(claims, "PATIENCE_SECONDS", 0.2)
    (colours / "two.txt").write_text("red\nblue")
    slow = library.reporting_to(pause := Pause(task))

    def work():
        slow.ingest_images(photos)
        return slow.classify(collection="photos", classes="colours", k=1)

    with ThreadPoolExecutor() as threads:
        running = threads.submit(work)
        assert pause.reached.wait(60)
        try:
            with pytest.raises(WikisightError, match="nothing was changed"):
                blow(library, colours)
        finally:
            pause.go.set()
    assert [answer.class_ for answer in running.result()] == [a.path.parent.name for a in running.result()]
    assert {each.name: each.items for each in library.collections()} == {"other": 3, "photos": 12}
    blow(library, colours)


@pytest.mark.slow
def test_a_damaged_conversion_is_made_again(tiny_model, tmp_path, monkeypatch, notes):
    monkeypatch.setenv("WIKISIGHT_CACHE", str(tmp_path))
    revision = dual.fetch_dual(str(tiny_model)).revision

    def vectors():
        encoder = dual.load_dual(str(tiny_model), revision, notes)
        return [encoder.encode([encoder.prepare(made.pixels("red"))]), encoder.encode_texts(["red"])]

    before = vectors()
    for pattern, damage in (("image.[bw]*", lambda content: bytes(len(content))), ("manifest.json", lambda c: c[:9])):
        [file] = tmp_path.glob(f"models/*/{pattern}")
        (spoilt := tmp_path / "spoilt").write_bytes(damage(file.read_bytes()))
        spoilt.replace(file)
        assert np.array_equal(vectors(), before)
    assert sum("damaged" in line for line in notes.lines) == 2


def test_a_report_replaces_only_a_report(cli, library, tiny, photos, tmp_path):
    library.ingest_images(photos)
    photo, report = photos / "red" / "0.png", ("report", "hubness", "--collection", "photos", "--html")
    before = photo.read_bytes()
    assert ("is not an earlier report" in cli(*report, photo).err, photo.read_bytes()) == (True, before)
    assert [cli(*report, tmp_path / "hubs.html").status for _ in range(2)] == [0, 0]


def test_a_picture_that_crashed_its_decoder_is_tried_again(library, tiny, photos, monkeypatch):
    real = CrashProofPool.map
    for step in ("inspect", decoding.decode.__name__):

        def crashing(pool, work, inputs, step=step, **options):
            crashes = getattr(work, "func", work).__name__ == step
            return [None] * len(inputs) if crashes else real(pool, work, inputs, **options)

        with monkeypatch.context() as patch:
            patch.setattr(CrashProofPool, "map", crashing)
            assert len(library.ingest_images(photos / "red").skipped) == 3
    assert library.ingest_images(photos / "red").skipped == []
    assert len(library.search("red")) == 3


def test_labels_from_another_client_reach_views_and_answers(library, colours, photos, url):
    library.ingest_images(photos, folder_labels=True)
    library.report_hubness("photos")
    library.classify(collection="photos", classes="colours")
    item = library.items("photos")[0].item_id
    with psycopg.connect(url) as other:
        other.execute("INSERT INTO wikisight.label VALUES (%s, 'yellow', 'person', true)", [item])
    assert {"label views"} < {name for (name,) in library.sql("SELECT name FROM freshness WHERE stale").rows}
    library.refresh()
    assert library.sql("SELECT positives FROM label_hubness WHERE label = 'yellow'").rows == [(4,)]
    assert library.sql(f"SELECT class FROM answers WHERE item_id = {item}").rows == [("yellow",)]


def test_sigterm_cancels_the_query(library, url):
    def running():
        return library.sql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'").rows

    process = start(url, "sql", "SELECT pg_sleep(100)")
    assert wait_for(running, process)
    process.send_signal(signal.SIGTERM)
    assert (finish(process)[0], running()) == (130, [])


def test_the_next_backup_clears_the_draft_of_a_killed_one(library, url, db, tmp_path):
    with db.transaction() as tx:
        tx.run("LOCK TABLE label")
        process = start(url, "backup", tmp_path / "saved.zip")
        assert wait_for(lambda: list(tmp_path.iterdir()), process)
        process.kill()
        finish(process)
    library.backup(tmp_path / "saved.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["saved.zip"]


def test_a_library_starts_after_cp_and_chmod(tmp_path):
    with Library(tmp_path / "first") as library:
        library.sql("CREATE TABLE kept AS SELECT 7 AS n", write=True)
    subprocess.run(["cp", "-r", tmp_path / "first", tmp_path / "copy"], check=True)
    subprocess.run(["chmod", "-R", "go+rX", tmp_path / "first"], check=True)
    for name in ("first", "copy"):
        with Library(tmp_path / name) as library:
            assert library.sql("SELECT n FROM kept").rows == [(7,)]


def test_extreme_numbers(library, tmp_path):
    points, reports = np.random.default_rng(0).normal(size=(60, 5)), []
    for name, scale in (("plain", 1), ("huge", 1e25), ("tiny", 1e-25)):
        np.save(tmp_path / f"{name}.npy", points * scale)
        library.ingest_vectors(tmp_path / f"{name}.npy", name, space=name, metric="cosine")
        nearest = [hit.item_id for hit in library.search(item_id=library.items(name)[0].item_id, collection=name)]
        reports.append((library.report_hubness(name)[0].skewness, [item - nearest[0] for item in nearest]))
    assert reports[1:] == reports[:1] * 2
    with pytest.raises(WikisightError, match="at most"):
        library.search(item_id=1, k=2**63)


def test_a_report_without_room_for_its_charts_says_so(library, url, tmp_path):
    np.save(tmp_path / "made.npy", np.random.default_rng(0).random((30, 5)))
    library.ingest_vectors(tmp_path / "made.npy", "made", space="noise", metric="l1")
    arguments = "report", "hubness", "--collection", "made", "--html", tmp_path / "hubs.html"
    status, message = finish(start(url, *arguments, before=["prlimit", f"--as={4 << 30}"]))
    assert (status, "ulimit -v" in message, (tmp_path / "hubs.html").exists()) == (1, True, False)


def test_a_wait_is_explained(tmp_path, notes, monkeypatch):
    monkeypatch.setattr(watch, "QUIET_SECONDS", 0.2)

    def wait_until_told(text, threads):
        asked, deadline = threads.submit(library.status), time.monotonic() + 30
        while text not in notes and time.monotonic() < deadline:
            time.sleep(0.05)
        return asked

    with Library(tmp_path / "library", notes) as library, ThreadPoolExecutor() as threads:
        with library._db.transaction() as tx:
            tx.run("LOCK TABLE label")
            asked = wait_until_told("holds a lock", threads)
        assert asked.result()
        family = [server := server_of(tmp_path / "library"), *server.children()]
        for each in family:
            each.suspend()
        asked = wait_until_told("does not answer", threads)
        for each in family:
            each.resume()
        assert (bool(asked.result()), "holds a lock" in notes, "does not answer" in notes) == (True, True, True)


def test_an_item_keeps_its_description_when_its_file_is_replaced(library, tiny, photos, tmp_path):
    library.ingest_images(photos / "red")
    made.add_articles(library, tmp_path, {name: f"{name} is a colour." for name in made.COLOURS})
    card = library.items("red")[0]
    made.picture(photos / "red" / card.name, "blue", size=(60, 60))
    details = library.details(card.item_id)
    assert (details.changed, details.file, library.preview(card.item_id)) == (True, None, card.thumbnail)
    assert library.describe(item_id=card.item_id)[0].title == "red"


@pytest.mark.slow
def test_files_that_may_not_be_read_lose_nothing(library, tiny, photos):
    library.ingest_images(photos)
    for card in library.items("photos"):
        library.set_labels("photos", card.item_id, {"seen": True})
    shut = [photos / "red" / "0.png", photos / "blue", made.picture(photos / "new.png", seed=9)]
    for path in shut:
        path.chmod(0)
    # Root may read anything, unless it gives that right up. It then reaches the server only as one of its group.
    plain = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    if plain:
        owner = psutil.Process(library.sql("SELECT pg_backend_pid()").rows[0][0])
        plain += ["--groups", str(owner.gids().real)]
        for path in (data := Path(owner.cwd()), data.parent, data / ".s.PGSQL.5432"):
            path.chmod(0o750 if path.is_dir() else 0o770)
    for command in (["ingest", "images", photos], ["remove", "--collection", "photos", "--missing", "--yes"]):
        status, message = finish(start(library.location, *command, before=plain))
        assert (status, len(library.skipped())) == (0, 3), message
    for path in shut:
        path.chmod(0o755)
    assert (library.ingest_images(photos).skipped, library.count("photos"), library.count(label="seen")) == ([], 13, 12)


@pytest.mark.parametrize("verb", ["images", "wikimage"])
def test_a_refresh_adds_no_space_to_a_collection_that_is_coming_in(library, tiny, photos, tmp_path, verb):
    (table := tmp_path / "table.csv").write_text("\n".join(["image", *map(str, (photos / "red").iterdir())]))
    pause, space = Pause("Fetching"), f"hf:{tiny}"
    ingest = getattr(library.reporting_to(pause), f"ingest_{verb}")
    with ThreadPoolExecutor() as threads:
        running = threads.submit(ingest, photos / "red" if verb == "images" else table, "new", spaces=[space])
        assert pause.reached.wait(60)
        try:
            library.refresh()
        finally:
            pause.go.set()
        running.result()
    assert library.sql("SELECT name FROM space").rows == [(space,)]
