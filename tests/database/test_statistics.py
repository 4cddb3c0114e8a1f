"""A command leaves the database ready for the next one's queries, without waiting for autovacuum."""

import numpy as np

from tests.whole import write_table


def test_a_bulk_write_leaves_statistics(library, db, tmp_path):
    np.save(tmp_path / "made.npy", np.random.default_rng(0).random((2000, 8)))
    (tmp_path / "labels.csv").write_text("odd\n" + "0\n1\n" * 1000)
    library.ingest_vectors(tmp_path / "made.npy", "made", space="noise", metric="l1", labels=tmp_path / "labels.csv")
    with db.transaction() as tx:
        for table in ("item", "label"):
            estimate = tx.value("SELECT reltuples FROM pg_class WHERE oid = %(table)s::regclass", table=table)
            assert estimate == tx.value(f"SELECT count(*) FROM {table}") >= 1000


def test_no_word_waits_outside_its_index(library, db, photos, tiny):
    library.ingest_wikimage(write_table(photos), spaces=[f"hf:{tiny}"])
    with db.transaction() as tx:
        assert tx.value("SELECT count(*) FROM caption") > 0
        for index in ("caption_words", "item_words", "item_name_words"):
            assert tx.value("SELECT gin_clean_pending_list(%(index)s::regclass)", index=index) == 0
