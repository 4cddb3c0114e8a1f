import bz2
import random

import pytest
from hypothesis import given, settings, strategies as st

from wikisight.errors import WikisightError
from wikisight.ingest.articles.wiki import packed
from wikisight.ingest.articles.wiki.packed import PackedFile

CONTENT = random.Random(0).randbytes(450_000).hex().encode()
PIECES = [CONTENT[:10], CONTENT[10:250_000], CONTENT[250_000:250_001], CONTENT[250_001:]]
FORMS = {
    "plain": CONTENT,
    "one stream": bz2.compress(CONTENT, 1),
    "several streams": b"".join(bz2.compress(piece, 1) for piece in PIECES),
}


def saved(folder, data):
    (folder / "file").write_bytes(data)
    return PackedFile.open(folder / "file")


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=6)
@given(cuts=st.lists(st.integers(0, 450_000), max_size=6))
def test_stretches_join_up_wherever_they_are_cut(tmp_path_factory, form, cuts):
    file = saved(tmp_path_factory.mktemp("packed"), FORMS[form])
    edges = [0, *sorted(cuts), file.size]
    parts = [stretch.read() for stretch in map(file.stretch, edges, edges[1:], strict=False)]
    assert all(sound for _, sound in parts)
    assert b"".join(data for data, _ in parts) == CONTENT


@pytest.mark.parametrize("form", ["one stream", "several streams"])
@pytest.mark.parametrize("harm", [lambda data: data[:300_000], lambda data: data[:300_000] + b"oops" + data[300_004:]])
def test_the_blocks_before_damage_are_read(tmp_path, form, harm):
    file = saved(tmp_path, harm(FORMS[form]))
    data, sound = file.stretch(0, file.size).read()
    assert not sound
    assert len(data) > 400_000
    assert CONTENT.startswith(data)


def test_a_file_that_unpacks_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(packed, "MAX_UNPACKED_BYTES", 1_000_000)
    file = saved(tmp_path, bz2.compress(b"a" * 400_000) * 100)
    with pytest.raises(WikisightError, match="unpacks to far more"):
        file.stretch(0, file.size).read()


def test_a_stream_whose_start_is_wiped_is_not_passed_over(tmp_path):
    first, second, third = (bz2.compress(piece) for piece in PIECES[:3])
    file = saved(tmp_path, first + bytes(20) + second[20:] + third)
    assert not file.stretch(0, file.size).read()[1]
