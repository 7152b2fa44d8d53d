-- The store's rows. data is JSON, kept as text because jsonb would rewrite it.
CREATE TABLE @schema.marks (
    key  text COLLATE "C" PRIMARY KEY,
    rev  bigint NOT NULL CHECK (rev > 0),
    due  timestamptz,
    tags text[] NOT NULL DEFAULT '{}',
    data text NOT NULL
);
CREATE TABLE @schema.versions (LIKE @schema.marks INCLUDING ALL);
CREATE TABLE @schema.claims (LIKE @schema.marks INCLUDING ALL);
CREATE TABLE @schema.issued_items (LIKE @schema.marks INCLUDING ALL);

CREATE TABLE @schema.cases (LIKE @schema.marks INCLUDING ALL);
CREATE INDEX cases_due ON @schema.cases (due, key) WHERE due IS NOT NULL;
CREATE INDEX cases_tags ON @schema.cases USING gin (tags);

-- The generated columns are for people to read. Postgres cannot decode a zero
-- byte or half a surrogate pair, so value is null where data may hold one.
CREATE TABLE @schema.entities (
    LIKE @schema.marks INCLUDING ALL,
    domain  text GENERATED ALWAYS AS (split_part(key, '/', 1)) STORED,
    subject text GENERATED ALWAYS AS (substr(key, strpos(key, '/') + 1)) STORED,
    value   text GENERATED ALWAYS AS (
        CASE WHEN data !~* '[\\]u(0000|d[89a-f])' THEN data::json ->> 'value' END
    ) STORED
);

-- hash is the RFC 6962 leaf hash of line. The next entry's prev is its hex.
CREATE TABLE @schema.ledger (
    case_id text COLLATE "C" NOT NULL,
    n       bigint NOT NULL CHECK (n > 0),
    line    bytea NOT NULL,
    hash    bytea NOT NULL GENERATED ALWAYS AS (sha256('\x00'::bytea || line)) STORED,
    PRIMARY KEY (case_id, n)
);

-- Each sealed entry's place in the tree.
CREATE TABLE @schema.leaves (
    idx     bigint PRIMARY KEY CHECK (idx >= 0),
    case_id text COLLATE "C" NOT NULL,
    n       bigint NOT NULL,
    UNIQUE (case_id, n)
);

-- What an erasure removes. An erased entry has no row here.
CREATE TABLE @schema.payloads (
    case_id text COLLATE "C" NOT NULL,
    n       bigint NOT NULL,
    salt    bytea,
    details bytea,
    PRIMARY KEY (case_id, n)
);

-- The sealer's queue. A sequence would not do: commits become visible out of order.
CREATE TABLE @schema.unsealed (
    case_id text COLLATE "C" NOT NULL,
    n       bigint NOT NULL,
    PRIMARY KEY (case_id, n)
);
