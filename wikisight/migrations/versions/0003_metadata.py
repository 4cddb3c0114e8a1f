"""What files and sidecars say, RAW files beside their JPEGs, a folder's exclusions, the keywords that we wrote; hubs' labels."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for step in (_NAMES, _METADATA, _RAW, _LABEL_COUNTS, _NO_STATISTICS):
        op.execute(step)


# A table or view of the user's that has one of the new names is kept, as my_NAME.
_NAMES = """
DO $$
DECLARE taken name;
BEGIN
    FOR taken IN
        SELECT relname FROM pg_class WHERE relnamespace = 'wikisight'::regnamespace
           AND relname IN ('scan_setting', 'changed_file', 'file_metadata', 'exported_keyword', 'label_summary', 'class_summary')
    LOOP
        EXECUTE 'ALTER TABLE ' || quote_ident(taken) || ' RENAME TO ' || quote_ident('my_' || taken);
    END LOOP;
END $$
"""

_METADATA = """
ALTER TABLE label DROP CONSTRAINT label_source,
    ADD CONSTRAINT label_source CHECK (source IN ('folder', 'table', 'person', 'choice', 'file'));
ALTER TABLE item ADD file_fields json NOT NULL DEFAULT '{}';

CREATE TABLE scan_setting (
    collection_id bigint PRIMARY KEY REFERENCES collection ON DELETE CASCADE,
    exclude text[] NOT NULL,
    metadata boolean NOT NULL,
    folder_labels boolean NOT NULL
);

CREATE TABLE changed_file (
    collection_id bigint NOT NULL REFERENCES collection ON DELETE CASCADE,
    raw_path bytea NOT NULL
);
CREATE INDEX ix_wikisight_changed_file_collection_id ON changed_file (collection_id);

CREATE TABLE file_metadata (
    collection_id bigint,
    raw_path bytea,
    basis bigint[] NOT NULL,
    keywords json NOT NULL,
    captions text[] NOT NULL,
    fields json NOT NULL,
    taken_at timestamp,
    utc_offset interval,
    latitude double precision,
    longitude double precision,
    corrected boolean NOT NULL,
    own_time timestamp,
    PRIMARY KEY (collection_id, raw_path),
    FOREIGN KEY (collection_id, raw_path) REFERENCES file ON DELETE CASCADE
);

CREATE TABLE exported_keyword (
    item_id bigint REFERENCES item ON DELETE CASCADE,
    sidecar bytea,
    name text,
    guessed boolean NOT NULL,
    class_set_id bigint REFERENCES class_set ON DELETE SET NULL,
    PRIMARY KEY (item_id, sidecar, name)
)
"""

# With no time, the files that were skipped for being RAW are read at the next scan.
_RAW = """
ALTER TABLE file ADD own_digest bytea;
CREATE INDEX file_own_digest ON file (own_digest) WHERE own_digest IS NOT NULL;
UPDATE file SET modified_ns = 0, changed_ns = 0 WHERE starts_with(problem, 'camera RAW ')
"""

_LABEL_COUNTS = """
ALTER MATERIALIZED VIEW IF EXISTS label_scope RENAME TO former_label_scope;
ALTER MATERIALIZED VIEW IF EXISTS label_reach RENAME TO former_label_reach;

CREATE TABLE label_scope (
    graph_id bigint REFERENCES graph ON DELETE CASCADE,
    label text,
    scope text NOT NULL,
    PRIMARY KEY (graph_id, label)
);

CREATE TABLE label_reach (
    graph_id bigint REFERENCES graph ON DELETE CASCADE,
    k integer,
    label text,
    positives boolean,
    item_id bigint,
    member boolean NOT NULL,
    owners integer NOT NULL,
    near integer NOT NULL,
    PRIMARY KEY (graph_id, k, label, positives, item_id)
);

CREATE TABLE label_summary (
    graph_id bigint REFERENCES graph ON DELETE CASCADE,
    k integer,
    label text,
    items bigint NOT NULL,
    positives bigint NOT NULL,
    mismatch_rate double precision,
    reverse_entropy double precision,
    bad_hub_threshold double precision,
    PRIMARY KEY (graph_id, k, label)
);

CREATE TABLE class_summary (
    graph_id bigint REFERENCES graph ON DELETE CASCADE,
    k integer,
    label text,
    present boolean,
    items bigint NOT NULL,
    hubs bigint NOT NULL,
    anti_hubs bigint NOT NULL,
    bad_hubs bigint NOT NULL,
    safe double precision,
    borderline double precision,
    rare double precision,
    outlier double precision,
    PRIMARY KEY (graph_id, k, label, present)
);

DO $$
BEGIN
    IF to_regclass('former_label_scope') IS NOT NULL THEN
        INSERT INTO label_scope SELECT graph.id, label, scope FROM former_label_scope JOIN graph USING (collection_id);
        INSERT INTO label_reach SELECT * FROM former_label_reach WHERE graph_id IN (SELECT id FROM graph);
        INSERT INTO label_summary
        SELECT graph_id, k, label, items, positives, mismatch_rate, reverse_entropy, bad_hub_threshold
        FROM label_hubness WHERE graph_id IN (SELECT id FROM graph);
        INSERT INTO class_summary
        SELECT graph_id, k, label, present, items, hubs, anti_hubs, bad_hubs, safe, borderline, rare, outlier
        FROM class_hubness WHERE graph_id IN (SELECT id FROM graph);
        DROP MATERIALIZED VIEW former_label_scope, former_label_reach CASCADE;
    END IF;
END $$
"""

# No plan depends on what these hold, and to sample their elements took most of an ANALYZE.
_NO_STATISTICS = """
ALTER TABLE article ALTER text SET STATISTICS 0, ALTER words SET STATISTICS 0, ALTER counts SET STATISTICS 0;
ALTER TABLE article_change ALTER words SET STATISTICS 0;
ALTER TABLE graph ALTER items SET STATISTICS 0, ALTER checksums SET STATISTICS 0;
ALTER TABLE neighbour_list ALTER neighbours SET STATISTICS 0, ALTER distances SET STATISTICS 0
"""
