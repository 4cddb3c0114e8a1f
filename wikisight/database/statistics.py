"""Keeps statistics and word indexes current. An embedded server rarely lives long enough for autovacuum to."""

from psycopg import sql

from wikisight.database.transaction import Transaction

# A few hundred rows, however large the table: a new collection that the statistics lack is taken for a single row.
# A table that has none at all is taken for hundreds of rows, which is as bad.
_GROWN = """
SELECT relname FROM pg_class
WHERE relnamespace = 'wikisight'::regnamespace AND relkind = 'r'
  AND pg_relation_size(oid) / current_setting('block_size')::integer
      > relpages + CASE WHEN reltuples < 0 THEN 0 ELSE 4 END
"""
# A word index keeps its newest entries in a plain list, which a search reads whole for each of its words.
_FILE_WORDS = """
SELECT gin_clean_pending_list(oid) FROM pg_class
WHERE relnamespace = 'wikisight'::regnamespace AND reloptions::text ~ 'gin_pending_list_limit'
  AND pg_has_role(relowner, 'USAGE')
"""


def settle_writes(tx: Transaction) -> None:
    tx.run(_FILE_WORDS)
    if tables := tx.column(_GROWN):
        tx.run(sql.SQL("ANALYZE (SKIP_LOCKED) {}").format(sql.SQL(", ").join(map(sql.Identifier, tables))))
