--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: pod_expenses; Type: SCHEMA; Schema: -; Owner: pod_expenses_owner
--

CREATE SCHEMA pod_expenses;


ALTER SCHEMA pod_expenses OWNER TO pod_expenses_owner;

--
-- Name: river_job_state; Type: TYPE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TYPE pod_expenses.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


ALTER TYPE pod_expenses.river_job_state OWNER TO pod_expenses_owner;

--
-- Name: add_record_column(text, text); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.add_record_column(name text, kind text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET "DateStyle" TO 'iso'
    AS $_$
DECLARE
  tab regclass := to_regclass('pod_expenses.records');
  want regtype := '{"choice":"text","date":"date","email":"text","money":"numeric","number":"numeric","text":"text"}'::jsonb->>kind;
  col text;
  have regtype;
  used boolean;
BEGIN
  IF want IS NULL OR name IS NULL OR name !~ '^[a-z][a-z0-9_]{0,62}$' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('a field cannot be called %L and have the type %L', name, kind);
  END IF;
  IF tab IS NULL THEN
    RETURN;
  END IF;
  -- This lock orders callers, and holds up neither readers nor cases.
  LOCK TABLE pod_expenses.records IN SHARE UPDATE EXCLUSIVE MODE;
  col := pod_expenses.record_column(name);
  SELECT a.atttypid, EXISTS (SELECT FROM pg_depend d WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum AND d.deptype = 'n') INTO have, used
    FROM pg_attribute a WHERE a.attrelid = tab AND a.attname = col AND NOT a.attisdropped;
  IF NOT FOUND THEN
    EXECUTE format('ALTER TABLE %s ADD COLUMN %I %s', tab, col, want);
    EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', tab, col, format('The field %s (%s).', name, kind));
  ELSIF have IN (want, 'text'::regtype) OR used THEN
    RETURN;
  ELSE
    -- Only text holds the values of both the old type and the new.
    want := 'text';
    EXECUTE format('ALTER TABLE %s ALTER COLUMN %I TYPE text', tab, col);
    EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', tab, col, format('The field %s, as text because its type changed.', name));
  END IF;
  EXECUTE format($fill$
    UPDATE pod_expenses.records r SET %1$I = i.value::%2$s, other_values = nullif(r.other_values - $1, '{}')
    FROM (SELECT key, pod_expenses.parse_json(data)->'values'->>$1 AS value FROM pod_expenses.issued_items OFFSET 0) i
    WHERE i.key = r.id AND r.%1$I IS NULL AND i.value <> '' AND pod_expenses.record_fits(i.value, $2)
  $fill$, col, want) USING name, want::oid;
END
$_$;


ALTER FUNCTION pod_expenses.add_record_column(name text, kind text) OWNER TO pod_expenses_owner;

--
-- Name: check_chain(); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.check_chain() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
  entry jsonb;
  source text;
  head_n bigint;
  head_hash text;
BEGIN
  -- A line is kept byte for byte, even where Postgres cannot decode a value in it.
  BEGIN
    source := convert_from(NEW.line, 'UTF8');
  EXCEPTION WHEN character_not_in_repertoire THEN
    source := convert_from(NEW.line, 'LATIN1');
  END;
  entry := coalesce(pod_expenses.parse_json(source),
    pod_expenses.parse_json(regexp_replace(source, '[\\]ud[89a-f]', E'\\\\u00', 'gi')));
  -- A row trigger sees the rows that its own statement has already inserted.
  SELECT l.n, encode(sha256(decode('00', 'hex') || l.line), 'hex') INTO head_n, head_hash
    FROM pod_expenses.ledger l WHERE l.case_id = NEW.case_id ORDER BY l.n DESC LIMIT 1;
  IF NEW.n = coalesce(head_n, 0) + 1
    AND entry->'case' = to_jsonb(NEW.case_id)
    AND entry->'n' = to_jsonb(NEW.n)
    AND entry->'prev' = to_jsonb(coalesce(head_hash, '')) THEN
    RETURN NEW;
  END IF;
  RAISE EXCEPTION 'entry % of case % does not extend its chain, which has % entries',
    NEW.n, NEW.case_id, coalesce(head_n, 0) USING ERRCODE = 'PW001';
END
$$;


ALTER FUNCTION pod_expenses.check_chain() OWNER TO pod_expenses_owner;

--
-- Name: check_erasure(); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.check_erasure() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  PERFORM FROM pod_expenses.ledger l WHERE l.case_id = NEW.case_id AND l.n = NEW.n
    AND pod_expenses.parse_json(convert_from(l.line, 'UTF8'))->>'kind' = 'erased';
  IF NOT FOUND THEN
    RAISE EXCEPTION 'entry % of case % is not a recorded erasure', NEW.n, NEW.case_id
      USING ERRCODE = 'PW003';
  END IF;
  RETURN NEW;
END
$$;


ALTER FUNCTION pod_expenses.check_erasure() OWNER TO pod_expenses_owner;

--
-- Name: commit_change(text[], text[], bigint[], timestamp with time zone[], text[], text[], boolean[], text[], bigint[], bytea[], bytea[], bytea[], bytea[], bigint, text[], bigint[]); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.commit_change(row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamp with time zone[], row_tags text[], row_data text[], row_offers boolean[], entry_cases text[], entry_ns bigint[], entry_prevs bytea[], entry_lines bytea[], entry_salts bytea[], entry_details bytea[], seal_from bigint, seal_cases text[], seal_ns bigint[]) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO ''
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
    AS $_$
DECLARE
    r record;
    written bigint;
BEGIN
    -- A pod's writers take turns, so they cannot deadlock. A turn is one
    -- statement, and never spans a round trip.
    PERFORM pg_advisory_xact_lock('"pod_expenses".cases'::regclass::oid::int, 0);
    BEGIN
        FOR r IN
            SELECT u.tbl, u.key, u.rev, u.due, ARRAY(SELECT json_array_elements_text(u.tags::json)) AS tags, u.data, u.offer
            FROM unnest(row_tables, row_keys, row_revs, row_dues, row_tags, row_data, row_offers)
                AS u (tbl, key, rev, due, tags, data, offer)
        LOOP
            -- Nearly every change writes a case, so those statements keep their plans.
            IF r.tbl = 'cases' AND r.rev = 0 THEN
                INSERT INTO "pod_expenses".cases (key, rev, due, tags, data) VALUES (r.key, 1, r.due, r.tags, r.data)
                ON CONFLICT (key) DO NOTHING;
            ELSIF r.tbl = 'cases' THEN
                UPDATE "pod_expenses".cases SET rev = r.rev + 1, due = r.due, tags = r.tags, data = r.data
                WHERE key = r.key AND rev = r.rev;
            ELSE
                EXECUTE format(CASE r.rev
                    WHEN 0 THEN 'INSERT INTO "pod_expenses".%I (key, rev, due, tags, data) VALUES ($1, $2 + 1, $3, $4, $5) ON CONFLICT (key) DO NOTHING'
                    ELSE 'UPDATE "pod_expenses".%I SET rev = $2 + 1, due = $3, tags = $4, data = $5 WHERE key = $1 AND rev = $2'
                END, r.tbl) USING r.key, r.rev, r.due, r.tags, r.data;
            END IF;
            GET DIAGNOSTICS written = ROW_COUNT;
            IF written = 0 THEN
                RAISE '% "%" is not at revision %', r.tbl, r.key, r.rev USING ERRCODE = 'PW001';
            END IF;
            IF r.tbl = 'cases' AND r.rev > 0 THEN
                DELETE FROM "pod_expenses".river_job
                WHERE args ->> 'case' = r.key AND finalized_at IS NULL AND state <> 'running';
            END IF;
            IF r.offer THEN
                PERFORM "pod_expenses".offer_case(r.key, r.rev + 1, r.due);
            END IF;
        END LOOP;

        IF cardinality(entry_cases) > 0 THEN
            -- Only a case's first entry in the change comes with its prev.
            SELECT e.case_id, e.n INTO r
            FROM unnest(entry_cases, entry_ns, entry_prevs) AS e (case_id, n, prev)
            LEFT JOIN LATERAL (
                SELECT l.n, l.hash FROM "pod_expenses".ledger l WHERE l.case_id = e.case_id ORDER BY l.n DESC LIMIT 1
            ) head ON true
            WHERE e.prev IS NOT NULL AND (e.n <> coalesce(head.n, 0) + 1
                OR e.prev <> convert_to(coalesce(encode(head.hash, 'hex'), ''), 'UTF8'))
            LIMIT 1;
            IF FOUND THEN
                RAISE 'entry % does not extend the chain of case "%"', r.n, r.case_id USING ERRCODE = 'PW001';
            END IF;
            INSERT INTO "pod_expenses".ledger (case_id, n, line)
            SELECT * FROM unnest(entry_cases, entry_ns, entry_lines);
            INSERT INTO "pod_expenses".payloads (case_id, n, salt, details)
            SELECT * FROM unnest(entry_cases, entry_ns, entry_salts, entry_details) AS e (case_id, n, salt, details)
            WHERE e.salt IS NOT NULL OR e.details IS NOT NULL;
        END IF;

        IF seal_from IS NOT NULL THEN
            IF seal_from <> (SELECT coalesce(max(idx) + 1, 0) FROM "pod_expenses".leaves) THEN
                RAISE 'the tree does not end at leaf %', seal_from USING ERRCODE = 'PW001';
            END IF;
            INSERT INTO "pod_expenses".leaves (idx, case_id, n)
            SELECT seal_from + s.place - 1, s.case_id, s.n
            FROM unnest(seal_cases, seal_ns) WITH ORDINALITY AS s (case_id, n, place)
            ON CONFLICT DO NOTHING;
            GET DIAGNOSTICS written = ROW_COUNT;
            IF written < cardinality(seal_cases) THEN
                RAISE 'the seal names an entry that is already sealed' USING ERRCODE = 'PW001';
            END IF;
            SELECT s.case_id, s.n INTO r FROM unnest(seal_cases, seal_ns) AS s (case_id, n)
            WHERE (SELECT true FROM "pod_expenses".ledger l WHERE l.case_id = s.case_id AND l.n = s.n) IS NULL
                OR s.n > 1 AND (SELECT true FROM "pod_expenses".leaves l WHERE l.case_id = s.case_id AND l.n = s.n - 1) IS NULL
            LIMIT 1;
            IF FOUND THEN
                RAISE 'entry % of case "%" is not the next of its chain to be sealed', r.n, r.case_id USING ERRCODE = 'PW100';
            END IF;
            FOR r IN SELECT s.case_id, max(s.n) AS n FROM unnest(seal_cases, seal_ns) AS s (case_id, n) GROUP BY 1 LOOP
                DELETE FROM "pod_expenses".unsealed u WHERE u.case_id = r.case_id AND u.n <= r.n;
            END LOOP;
        END IF;

        INSERT INTO "pod_expenses".unsealed (case_id, n)
        SELECT * FROM unnest(entry_cases, entry_ns) AS e (case_id, n)
        WHERE seal_from IS NULL OR (SELECT true FROM "pod_expenses".leaves l WHERE l.case_id = e.case_id AND l.n = e.n) IS NULL;
        RETURN NULL;
    EXCEPTION WHEN OTHERS THEN
        RETURN SQLSTATE || SQLERRM;
    END;
END $_$;


ALTER FUNCTION pod_expenses.commit_change(row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamp with time zone[], row_tags text[], row_data text[], row_offers boolean[], entry_cases text[], entry_ns bigint[], entry_prevs bytea[], entry_lines bytea[], entry_salts bytea[], entry_details bytea[], seal_from bigint, seal_cases text[], seal_ns bigint[]) OWNER TO pod_expenses_owner;

--
-- Name: erase_payloads(text, bigint); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.erase_payloads(chain text, place bigint) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
  listed jsonb;
BEGIN
  SELECT pod_expenses.parse_json(convert_from(p.details, 'UTF8'))->'entries' INTO listed
  FROM pod_expenses.ledger l JOIN pod_expenses.payloads p USING (case_id, n)
  WHERE l.case_id = chain AND l.n = place
    AND pod_expenses.parse_json(convert_from(l.line, 'UTF8'))->>'kind' = 'erased';
  IF NOT FOUND THEN
    RAISE EXCEPTION 'entry % of case % is not a recorded erasure', place, chain
      USING ERRCODE = 'PW003';
  END IF;
  DELETE FROM pod_expenses.payloads p USING pod_expenses.ledger l
  WHERE p.case_id = chain AND l.case_id = chain AND l.n = p.n AND listed ? encode(l.hash, 'hex')
    AND pod_expenses.parse_json(convert_from(l.line, 'UTF8'))->>'kind' NOT IN ('erased', 'break');
END
$$;


ALTER FUNCTION pod_expenses.erase_payloads(chain text, place bigint) OWNER TO pod_expenses_owner;

--
-- Name: feed_records(); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.feed_records() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  -- Provisioning reports a dropped table. Cases go on meanwhile.
  IF to_regclass('pod_expenses.records') IS NULL THEN
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    DELETE FROM pod_expenses.records WHERE id = OLD.key;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    PERFORM pod_expenses.put_record(NEW.key, NEW.data);
  END IF;
  RETURN NULL;
END
$$;


ALTER FUNCTION pod_expenses.feed_records() OWNER TO pod_expenses_owner;

--
-- Name: keep_documents(); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.keep_documents() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  -- Storage answers insufficient_privilege with 403 and this message.
  IF TG_OP = 'TRUNCATE' THEN
    RAISE insufficient_privilege USING MESSAGE = 'bucket pod-expenses-documents is write-once';
  END IF;
  -- The table holds every bucket of the project. The test is here, not in a WHEN
  -- clause, which would stop Storage's own migrations from altering the column.
  IF OLD.bucket_id IS DISTINCT FROM 'pod-expenses-documents' THEN
    RETURN CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
  END IF;
  IF TG_OP = 'UPDATE' THEN
    IF (NEW.bucket_id, NEW.name, NEW.version) IS NOT DISTINCT FROM (OLD.bucket_id, OLD.name, OLD.version) THEN
      RETURN NEW;
    END IF;
  ELSIF EXISTS (SELECT FROM pod_expenses.erasures e WHERE e.name = OLD.name) THEN
    RETURN OLD;
  END IF;
  RAISE insufficient_privilege USING MESSAGE = format('object %s is write-once', OLD.name);
END
$$;


ALTER FUNCTION pod_expenses.keep_documents() OWNER TO pod_expenses_owner;

--
-- Name: offer_case(text, bigint, timestamp with time zone); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.offer_case(case_key text, case_rev bigint, run_at timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO ''
    AS $$
BEGIN
    INSERT INTO "pod_expenses".river_job (kind, args, scheduled_at, unique_key, unique_states)
    VALUES ('carry', jsonb_build_object('case', case_key, 'rev', case_rev), run_at,
            sha256(convert_to(case_rev || '/' || case_key, 'UTF8')), B'11110001')
    ON CONFLICT DO NOTHING;
END $$;


ALTER FUNCTION pod_expenses.offer_case(case_key text, case_rev bigint, run_at timestamp with time zone) OWNER TO pod_expenses_owner;

--
-- Name: parse_json(text); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.parse_json(source text) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  -- Postgres cannot hold a zero byte, so it is read as U+FFFD. Escaped
  -- backslashes are respelled first, lest their second half start an escape.
  RETURN replace(replace(source, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd')::jsonb;
EXCEPTION WHEN data_exception THEN
  RETURN NULL;
END
$$;


ALTER FUNCTION pod_expenses.parse_json(source text) OWNER TO pod_expenses_owner;

--
-- Name: put_record(text, text); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.put_record(item_key text, source text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
DECLARE
  rec jsonb := pod_expenses.parse_json(source);
  cells jsonb;
  rest jsonb;
BEGIN
  -- A column added between reading the catalog and inserting would miss this row.
  LOCK TABLE pod_expenses.records IN ROW EXCLUSIVE MODE;
  BEGIN
    SELECT jsonb_object_agg(a.attname, v.value) FILTER (WHERE a.attname IS NOT NULL),
           jsonb_object_agg(v.key, v.value) FILTER (WHERE a.attname IS NULL)
      INTO cells, rest
      FROM jsonb_each_text(nullif(rec->'values', 'null')) v
      LEFT JOIN pg_attribute a ON a.attrelid = 'pod_expenses.records'::regclass AND NOT a.attisdropped
        AND a.attname::text = pod_expenses.record_column(v.key) AND pod_expenses.record_fits(v.value, a.atttypid)
      WHERE v.value <> '';
    cells := coalesce(cells, '{}') || jsonb_build_object(
      'id', item_key, 'case_id', rec->>'case', 'item', (rec->>'item')::int,
      'issued_at', (rec->>'issued')::timestamptz, 'requester', nullif(rec->>'requester', ''),
      'approved_by', (SELECT string_agg(who, ', ') FROM jsonb_array_elements_text(nullif(rec->'approved_by', 'null')) who),
      'currency', rec->>'currency', 'other_values', rest);
  EXCEPTION WHEN data_exception THEN
    rec := NULL;
  END;
  -- What cannot be read is shown whole, and does not hold up its case.
  IF rec IS NULL THEN
    cells := jsonb_build_object('id', item_key, 'other_values', jsonb_build_object('_unreadable', source));
  END IF;
  EXECUTE format(
    'INSERT INTO pod_expenses.records (%1$s) SELECT %1$s FROM jsonb_populate_record(NULL::pod_expenses.records, $1) ON CONFLICT (id) DO NOTHING',
    (SELECT string_agg(quote_ident(k), ', ') FROM jsonb_object_keys(cells) k)) USING cells;
END
$_$;


ALTER FUNCTION pod_expenses.put_record(item_key text, source text) OWNER TO pod_expenses_owner;

--
-- Name: record_column(text); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.record_column(field text) RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  -- No field starts with an underscore, so this cannot take another's name.
  RETURN CASE WHEN field = ANY ('{id,case_id,item,issued_at,requester,approved_by,currency,other_values,tableoid,xmin,xmax,cmin,cmax,ctid}'::text[]) THEN '_' || field ELSE field END;
END
$$;


ALTER FUNCTION pod_expenses.record_column(field text) OWNER TO pod_expenses_owner;

--
-- Name: record_fits(text, oid); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.record_fits(value text, type oid) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
BEGIN
  IF type = 'numeric'::regtype THEN
    RETURN length(value) < 1000 AND value ~ '^-?[0-9]+([.][0-9]+)?$';
  ELSIF type = 'date'::regtype THEN
    RETURN to_char(to_date(value, 'YYYY-MM-DD'), 'YYYY-MM-DD') = value;
  END IF;
  RETURN type = 'text'::regtype;
EXCEPTION WHEN data_exception THEN
  RETURN false;
END
$_$;


ALTER FUNCTION pod_expenses.record_fits(value text, type oid) OWNER TO pod_expenses_owner;

--
-- Name: refuse_change(); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  RAISE EXCEPTION '%.% is insert-only: % is refused', TG_TABLE_SCHEMA, TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'PW002';
END
$$;


ALTER FUNCTION pod_expenses.refuse_change() OWNER TO pod_expenses_owner;

--
-- Name: river_job_state_in_bitmask(bit, pod_expenses.river_job_state); Type: FUNCTION; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE FUNCTION pod_expenses.river_job_state_in_bitmask(bitmask bit, state pod_expenses.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    SET search_path TO ''
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


ALTER FUNCTION pod_expenses.river_job_state_in_bitmask(bitmask bit, state pod_expenses.river_job_state) OWNER TO pod_expenses_owner;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: cases; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.cases (
    key text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL,
    due timestamp with time zone,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    data text NOT NULL,
    CONSTRAINT marks_rev_check CHECK ((rev > 0))
);


ALTER TABLE pod_expenses.cases OWNER TO pod_expenses_owner;

--
-- Name: claims; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.claims (
    key text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL,
    due timestamp with time zone,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    data text NOT NULL,
    CONSTRAINT marks_rev_check CHECK ((rev > 0))
);


ALTER TABLE pod_expenses.claims OWNER TO pod_expenses_owner;

--
-- Name: entities; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.entities (
    key text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL,
    due timestamp with time zone,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    data text NOT NULL,
    domain text GENERATED ALWAYS AS (split_part(key, '/'::text, 1)) STORED,
    subject text GENERATED ALWAYS AS (substr(key, (strpos(key, '/'::text) + 1))) STORED,
    value text GENERATED ALWAYS AS (
CASE
    WHEN (data !~* '[\\]u(0000|d[89a-f])'::text) THEN ((data)::json ->> 'value'::text)
    ELSE NULL::text
END) STORED,
    CONSTRAINT marks_rev_check CHECK ((rev > 0))
);


ALTER TABLE pod_expenses.entities OWNER TO pod_expenses_owner;

--
-- Name: erasures; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.erasures (
    name text NOT NULL,
    case_id text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL
);

ALTER TABLE ONLY pod_expenses.erasures FORCE ROW LEVEL SECURITY;


ALTER TABLE pod_expenses.erasures OWNER TO pod_expenses_owner;

--
-- Name: TABLE erasures; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON TABLE pod_expenses.erasures IS 'The documents that may be deleted, each with the ledger entry that records its erasure.';


--
-- Name: issued_items; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.issued_items (
    key text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL,
    due timestamp with time zone,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    data text NOT NULL,
    CONSTRAINT marks_rev_check CHECK ((rev > 0))
);


ALTER TABLE pod_expenses.issued_items OWNER TO pod_expenses_owner;

--
-- Name: leaves; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.leaves (
    idx bigint NOT NULL,
    case_id text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL,
    CONSTRAINT leaves_idx_check CHECK ((idx >= 0))
);

ALTER TABLE ONLY pod_expenses.leaves FORCE ROW LEVEL SECURITY;


ALTER TABLE pod_expenses.leaves OWNER TO pod_expenses_owner;

--
-- Name: ledger; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.ledger (
    case_id text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL,
    line bytea NOT NULL,
    hash bytea GENERATED ALWAYS AS (sha256(('\x00'::bytea || line))) STORED NOT NULL,
    CONSTRAINT ledger_n_check CHECK ((n > 0))
);

ALTER TABLE ONLY pod_expenses.ledger FORCE ROW LEVEL SECURITY;


ALTER TABLE pod_expenses.ledger OWNER TO pod_expenses_owner;

--
-- Name: marks; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.marks (
    key text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL,
    due timestamp with time zone,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    data text NOT NULL,
    CONSTRAINT marks_rev_check CHECK ((rev > 0))
);


ALTER TABLE pod_expenses.marks OWNER TO pod_expenses_owner;

--
-- Name: migrations; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.migrations (
    number integer NOT NULL,
    name text NOT NULL
);


ALTER TABLE pod_expenses.migrations OWNER TO pod_expenses_owner;

--
-- Name: payloads; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.payloads (
    case_id text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL,
    salt bytea,
    details bytea
);


ALTER TABLE pod_expenses.payloads OWNER TO pod_expenses_owner;

--
-- Name: records; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.records (
    id text NOT NULL COLLATE pg_catalog."C",
    case_id text,
    item integer,
    issued_at timestamp with time zone,
    requester text,
    approved_by text,
    currency text,
    other_values jsonb,
    merchant text,
    date date,
    amount numeric,
    category text
);


ALTER TABLE pod_expenses.records OWNER TO pod_expenses_owner;

--
-- Name: TABLE records; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON TABLE pod_expenses.records IS 'One row for each finished item. It is a copy: an edit here changes neither the document nor the ledger.';


--
-- Name: COLUMN records.id; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.id IS 'The case, a slash, and the item.';


--
-- Name: COLUMN records.case_id; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.case_id IS 'The case, as podwright show takes it.';


--
-- Name: COLUMN records.item; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.item IS 'The item''s place in its case, from 1.';


--
-- Name: COLUMN records.issued_at; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.issued_at IS 'When the case was issued.';


--
-- Name: COLUMN records.requester; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.requester IS 'Who asked.';


--
-- Name: COLUMN records.approved_by; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.approved_by IS 'Who approved, in order.';


--
-- Name: COLUMN records.currency; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.currency IS 'The currency of the amounts.';


--
-- Name: COLUMN records.other_values; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.other_values IS 'Values that have no column, or do not fit their column''s type.';


--
-- Name: COLUMN records.merchant; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.merchant IS 'The field merchant (text).';


--
-- Name: COLUMN records.date; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.date IS 'The field date (date).';


--
-- Name: COLUMN records.amount; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.amount IS 'The field amount (money).';


--
-- Name: COLUMN records.category; Type: COMMENT; Schema: pod_expenses; Owner: pod_expenses_owner
--

COMMENT ON COLUMN pod_expenses.records.category IS 'The field category (choice).';


--
-- Name: river_job; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.river_job (
    id bigint NOT NULL,
    state pod_expenses.river_job_state DEFAULT 'available'::pod_expenses.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::pod_expenses.river_job_state, 'completed'::pod_expenses.river_job_state, 'discarded'::pod_expenses.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::pod_expenses.river_job_state, 'completed'::pod_expenses.river_job_state, 'discarded'::pod_expenses.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


ALTER TABLE pod_expenses.river_job OWNER TO pod_expenses_owner;

--
-- Name: river_job_id_seq; Type: SEQUENCE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE SEQUENCE pod_expenses.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE pod_expenses.river_job_id_seq OWNER TO pod_expenses_owner;

--
-- Name: river_job_id_seq; Type: SEQUENCE OWNED BY; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER SEQUENCE pod_expenses.river_job_id_seq OWNED BY pod_expenses.river_job.id;


--
-- Name: river_leader; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE UNLOGGED TABLE pod_expenses.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


ALTER TABLE pod_expenses.river_leader OWNER TO pod_expenses_owner;

--
-- Name: river_migration; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


ALTER TABLE pod_expenses.river_migration OWNER TO pod_expenses_owner;

--
-- Name: river_notification; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


ALTER TABLE pod_expenses.river_notification OWNER TO pod_expenses_owner;

--
-- Name: river_notification_id_seq; Type: SEQUENCE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE SEQUENCE pod_expenses.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE pod_expenses.river_notification_id_seq OWNER TO pod_expenses_owner;

--
-- Name: river_notification_id_seq; Type: SEQUENCE OWNED BY; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER SEQUENCE pod_expenses.river_notification_id_seq OWNED BY pod_expenses.river_notification.id;


--
-- Name: river_queue; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


ALTER TABLE pod_expenses.river_queue OWNER TO pod_expenses_owner;

--
-- Name: unsealed; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.unsealed (
    case_id text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL
);


ALTER TABLE pod_expenses.unsealed OWNER TO pod_expenses_owner;

--
-- Name: versions; Type: TABLE; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TABLE pod_expenses.versions (
    key text NOT NULL COLLATE pg_catalog."C",
    rev bigint NOT NULL,
    due timestamp with time zone,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    data text NOT NULL,
    CONSTRAINT marks_rev_check CHECK ((rev > 0))
);


ALTER TABLE pod_expenses.versions OWNER TO pod_expenses_owner;

--
-- Name: river_job id; Type: DEFAULT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_job ALTER COLUMN id SET DEFAULT nextval('pod_expenses.river_job_id_seq'::regclass);


--
-- Name: river_notification id; Type: DEFAULT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_notification ALTER COLUMN id SET DEFAULT nextval('pod_expenses.river_notification_id_seq'::regclass);


--
-- Data for Name: cases; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.cases VALUES ('335298e338f5f620', 8, '2027-01-01 10:35:20.26864+00', '{by/92a95ad892d99fa01a3db4e2,stuck,stuck/outlook,waiting}', '{"id":"335298e338f5f620","version":"9cf2d0a2e057c459325c8d76fbe6a761dd15ab99aa21803d91820339a96f21df","opened":"2026-12-31T10:35:20.085915Z","subject":"Expense claim","requester":{"person":"joiner","address":"joiner@example.test"},"via":{"channel":"terminal","user":"root"},"currency":"GBP","items":[{"values":{"amount":{"text":"640.00","source":{"kind":"person","by":"requester"}},"date":{"text":"2026-01-06","source":{"kind":"person","by":"requester"}}}}],"flags":[{"by":"checker","text":"Meal above the 60 limit: could not check, as category is not known"}],"recipients":[{"to":"finance","address":"finance@example.test","system":"outlook"}],"status":"waiting","at":"approval","due":"2027-01-01T10:35:20.26864Z","wait":{"kind":"approval","on":["director"],"since":"2026-12-31T10:35:20.26864Z","remind":"2027-01-01T10:35:20.26864Z","expires":"2036-12-28T10:35:20.26864Z","level":2,"digest":"5e6cf5b4895e2436a74b8f0b97f0fb9ff8de13c5c7cb9c93ca5f00279d365bd1"},"gate":"approval","round":1,"verdicts":[{"word":"approve","by":"manager","address":"manager@example.test","at":"2026-12-31T10:35:20.26864Z","via":{"channel":"terminal","user":"root"},"round":1,"level":1,"digest":"5e6cf5b4895e2436a74b8f0b97f0fb9ff8de13c5c7cb9c93ca5f00279d365bd1"}],"claims":["07804e2309d0224faf54fd35e1cd9f1ee4375af7bdab255c8418cc4e6d66fd53"],"deliveries":[{"to":"director","address":"director@example.test","system":"outlook","key":"1d9edecd94d2c3f5ff992b83baeb8e28","purpose":"request","status":"unavailable","detail":"outlook is not wired","at":"2026-12-31T10:35:20.351722Z","queued":"2026-12-31T10:35:20.26864Z","gate":"approval/2/1798713320268640"}],"sent":2,"head":{"n":9,"hash":"d4e833e9341419675a693fa96d4152b13549bf5a1ec2c3f630f3d8d03efe6d99"}}');


--
-- Data for Name: claims; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.claims VALUES ('07804e2309d0224faf54fd35e1cd9f1ee4375af7bdab255c8418cc4e6d66fd53', 1, NULL, '{}', '{"holders":[{"case":"335298e338f5f620","at":"2026-12-31T10:35:20.085915Z"}]}');
INSERT INTO pod_expenses.claims VALUES ('54b7160991bd1a9761e869a46e969bb1d021414a13f33a7d0253cd18a5114685', 1, NULL, '{}', '{"holders":[{"case":"335298e338f5f620","at":"2026-12-31T10:35:20.085915Z"}],"content":"d972e2e77ccb8e898ec29923a9e2a559296d2d9baa00b849bab871db5f3fd19b"}');


--
-- Data for Name: entities; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: erasures; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: issued_items; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: leaves; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.leaves VALUES (0, '335298e338f5f620', 1);
INSERT INTO pod_expenses.leaves VALUES (1, 'pod', 1);
INSERT INTO pod_expenses.leaves VALUES (2, '335298e338f5f620', 2);
INSERT INTO pod_expenses.leaves VALUES (3, '335298e338f5f620', 3);
INSERT INTO pod_expenses.leaves VALUES (4, '335298e338f5f620', 4);
INSERT INTO pod_expenses.leaves VALUES (5, '335298e338f5f620', 5);
INSERT INTO pod_expenses.leaves VALUES (6, '335298e338f5f620', 6);
INSERT INTO pod_expenses.leaves VALUES (7, '335298e338f5f620', 7);
INSERT INTO pod_expenses.leaves VALUES (8, '335298e338f5f620', 8);
INSERT INTO pod_expenses.leaves VALUES (9, '335298e338f5f620', 9);


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.ledger VALUES ('pod', 1, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a22706f64222c226e223a312c2270726576223a22222c226174223a22323032362d31322d33315431303a33353a32302e3037313230375a222c226b696e64223a226170706c696564222c226163746f72223a226f70657261746f72222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2232666564623738633131656630383565386665663965366264666361613633363131386138666137646262636161303337623161353663316365376463653531227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 1, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a312c2270726576223a22222c226174223a22323032362d31322d33315431303a33353a32302e3038353931355a222c226b696e64223a226f70656e6564222c226163746f72223a22726571756573746572222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2235303866646433353732376630336632613536643935383165623666393439313634663134336333633963613562373761666135323362663533386461363335227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 2, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a322c2270726576223a2238623131313765313563373661396261613937343530353632653534356264336464666162356334623165633735633136383538366463363430373865376539222c226174223a22323032362d31322d33315431303a33353a32302e3136363133335a222c226b696e64223a226163636570746564222c226163746f72223a22636f6f7264696e61746f72222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2234313035656564353137333139313566663662616532313230633634393635313066626664616535316537666262303438386435383536663665343233623639227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 3, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a332c2270726576223a2263306161396431383939373533343637343135663737663735613865663332396433376436393661363230393435633132633534656539363236613436343139222c226174223a22323032362d31322d33315431303a33353a32302e3137313339395a222c226b696e64223a2272656164222c226163746f72223a22726561646572222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2266306161336136363165376339666638386636366239346130336161663130616466383164306161383362646463363630313934336666303162663636383164227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 4, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a342c2270726576223a2235616331373834346435343933336434643832393034303235306434373934303266383930333438363733303438333766646566356637346234613562353733222c226174223a22323032362d31322d33315431303a33353a32302e3137333431315a222c226b696e64223a22636865636b6564222c226163746f72223a22636865636b6572222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2265616462376466633661343730326434393563653132326166616433636562613463323635336433623763303333346465643936326632333432653764316531227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 5, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a352c2270726576223a2264626264353961643363356564663434373236363736623837343537376434363534336434323138663332393832346231316136333133383863326436346134222c226174223a22323032362d31322d33315431303a33353a32302e3137353738395a222c226b696e64223a22726571756573746564222c226163746f72223a22617070726f76616c222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2237303661353530346635383035623763386235363735626135356332306339396638383837373362313765353838353431383361346335666361306665353634227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 6, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a362c2270726576223a2236343237613066666130343035636161336665653031303632336366663135303537373866366663356363313839633030356637306137626137316666373031222c226174223a22323032362d31322d33315431303a33353a32302e3137373637385a222c226b696e64223a2264656c6976657279222c226163746f72223a22617070726f76616c222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2261363934656262643264353266633761303335656234333437383834303636636536303261613163313832626664303435623162383631616639323162636265227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 7, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a372c2270726576223a2266393439323631633038363834303666346534383835326465343738373832666237656630366264373264326639373036393034613535326537616238623033222c226174223a22323032362d31322d33315431303a33353a32302e3236383634305a222c226b696e64223a22617070726f766564222c226163746f72223a226d616e61676572222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2265353665613332666265623961646332393838633435396337366131623135613637303435303464373063666264313162633064636339303238653539626534227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 8, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a382c2270726576223a2238303063373163306633626438626437393235363638373731353434656434633766393135323264653264343733393833343035313966343061303632356632222c226174223a22323032362d31322d33315431303a33353a32302e3236383634305a222c226b696e64223a22726571756573746564222c226163746f72223a22617070726f76616c222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2261336461383831653966336561616439386337393464613061313630323664623938656435373962346432376234393239373761333135666230333633333462227d', DEFAULT);
INSERT INTO pod_expenses.ledger VALUES ('335298e338f5f620', 9, '\x7b2276223a312c226c6564676572223a223239363838373136636236313132313432666138396336313432303136306465222c2263617365223a2233333532393865333338663566363230222c226e223a392c2270726576223a2262656139656236363539393738343735313739383238383839623830623461323334383635313161623030396366316239386164353335326136363366363735222c226174223a22323032362d31322d33315431303a33353a32302e3335313732325a222c226b696e64223a2264656c6976657279222c226163746f72223a22617070726f76616c222c22706f64223a2239636632643061326530353763343539333235633864373666626536613736316464313561623939616132313830336439313832303333396139366632316466222c227061796c6f6164223a2233343334663037636363356665646131303462633538653761623262333432323432656234306461623866373636653339396331393139303161303234623332227d', DEFAULT);


--
-- Data for Name: marks; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.marks VALUES ('identity', 1, NULL, '{}', '{"ledger":"29688716cb6112142fa89c61420160de","claim_key":"dD/0hA9gq7BAGoB8UkQphi/glWavR0CdUFT2jU/7Pe0="}');
INSERT INTO pod_expenses.marks VALUES ('current', 1, NULL, '{}', '{"version":"9cf2d0a2e057c459325c8d76fbe6a761dd15ab99aa21803d91820339a96f21df","head":{"n":1,"hash":"d9602e89270f58aab00380aed688bcbe176b1e866c03aaa3c5d62285e92c8c7d"}}');
INSERT INTO pod_expenses.marks VALUES ('cursor/morning/schedule', 1, NULL, '{}', '"2026-12-31T10:35:20Z Europe/London 0 8 * * 1-5"');
INSERT INTO pod_expenses.marks VALUES ('tree', 5, NULL, '{}', '{"keys":"podwright+86ec1488+AQ8zMTDFgH+mkJgr7hmeMKO/YjRGr3gDFQVwQStT9E0S\n","checkpoint":"podwright/29688716cb6112142fa89c61420160de/1\n10\nilSNSwdOgSlKFD6QeqgSxbS3MTG7OLYRebXAi6eOGqU=\n\n— podwright huwUiH+NHh2F9rnYKBfmx7GFsgIyTz727FJ6W7jZAmXErR3fab8ouNTPCL0LXxW6xb9nFwy2fSDDLJ/ZUA9JOlbgOw4=\n","frontier":{"size":10,"peaks":["nn27fkIhF0XtM+hJkSXsWRlTM9x7snUgfcH8pRBh3uY=","SIMwyWG8V0lA0qiS6Sv57vruNGNwQsgCti1EoUzzSS8="]}}');


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.migrations VALUES (1, 'tables');
INSERT INTO pod_expenses.migrations VALUES (2, 'river');
INSERT INTO pod_expenses.migrations VALUES (3, 'commit');


--
-- Data for Name: payloads; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.payloads VALUES ('pod', 1, '\xcdc424eff8e5409d695455e6ca5e42f5027066c7f9d9c2f1658fedad4dc6b8e6', '\x7b22766961223a7b226368616e6e656c223a227465726d696e616c222c2275736572223a22726f6f74227d7d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 1, '\xcd6748c7300ecb44cf8527b0a28a36cea794b06072eaa7f3ebc95338cb0e09be', '\x7b22726571756573746572223a7b22706572736f6e223a226a6f696e6572222c2261646472657373223a226a6f696e6572406578616d706c652e74657374227d2c22766961223a7b226368616e6e656c223a227465726d696e616c222c2275736572223a22726f6f74227d2c227375626a656374223a22457870656e736520636c61696d222c2266696c6573223a6e756c6c2c22676976656e223a5b7b226669656c64223a2264617465222c2274657874223a22323032362d30312d3036227d2c7b226669656c64223a22616d6f756e74222c2274657874223a223634302e3030227d5d7d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 2, '\x663c3206a67bfc74e70eca071998f079e74e1e378898e92224556590829d94b7', '\x7b22706572736f6e223a226a6f696e6572222c2261646472657373223a226a6f696e6572406578616d706c652e74657374227d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 3, '\x86d211b21fb2d94b32fcb346b042711bcbf91dc28fffba1916da77cb2785be38', '\x7b226974656d73223a5b7b2276616c756573223a7b22616d6f756e74223a7b2274657874223a223634302e3030222c22736f75726365223a7b226b696e64223a22706572736f6e222c226279223a22726571756573746572227d7d2c2264617465223a7b2274657874223a22323032362d30312d3036222c22736f75726365223a7b226b696e64223a22706572736f6e222c226279223a22726571756573746572227d7d7d7d5d7d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 4, '\xcf543465f5d039b5077b34a1da381f8c135c7452c9f95931e2926bdd5becf10b', '\x7b22666c616773223a5b7b226279223a22636865636b6572222c2274657874223a224d65616c2061626f766520746865203630206c696d69743a20636f756c64206e6f7420636865636b2c2061732063617465676f7279206973206e6f74206b6e6f776e227d5d7d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 5, '\x1f1eeb79e105949b39baeb061c7c15c99849eff2482d7566b7de9bf53bf8dbcc', '\x7b226b696e64223a22617070726f76616c222c226f6e223a5b226d616e61676572225d2c2273696e6365223a22323032362d31322d33315431303a33353a32302e3137353738395a222c2272656d696e64223a22323032372d30312d30315431303a33353a32302e3137353738395a222c2265787069726573223a22323033362d31322d32385431303a33353a32302e3137353738395a222c226c6576656c223a312c22646967657374223a2235653663663562343839356532343336613734623866306239376630666239666638646531336335633763623963393363613566303032373964333635626431222c22636f6e74656e74223a7b2263617365223a2233333532393865333338663566363230222c22726f756e64223a312c226669656c6473223a7b7d2c226974656d73223a5b7b22616d6f756e74223a223634302e3030222c2264617465223a22323032362d30312d3036227d5d2c2263757272656e6379223a22474250222c2266696c6573223a6e756c6c2c22726571756573746572223a5b226a6f696e6572222c226a6f696e6572406578616d706c652e74657374225d2c22666c616773223a5b224d65616c2061626f766520746865203630206c696d69743a20636f756c64206e6f7420636865636b2c2061732063617465676f7279206973206e6f74206b6e6f776e225d2c22726563697069656e7473223a5b5b2266696e616e6365222c2266696e616e6365406578616d706c652e74657374225d5d7d7d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 6, '\x0624d935c782b093ef1d54c8ff9135b442e3577ec77755d9426b0160b3213a0e', '\x7b22746f223a226d616e61676572222c2261646472657373223a226d616e61676572406578616d706c652e74657374222c2273797374656d223a22736c61636b222c226b6579223a226433323739613135343363313864613038346463326630613562396130313164222c22707572706f7365223a2272657175657374222c22737461747573223a22756e617661696c61626c65222c2264657461696c223a22736c61636b206973206e6f74207769726564222c226174223a22323032362d31322d33315431303a33353a32302e3137373637385a222c22717565756564223a22323032362d31322d33315431303a33353a32302e3137353738395a222c2267617465223a22617070726f76616c2f312f31373938373133333230313735373839227d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 7, '\xe072f06854e2cb366803c4e99eec9daf1754ef1f37dece62b8ae067e5d5ab137', '\x7b22776f7264223a22617070726f7665222c226279223a226d616e61676572222c2261646472657373223a226d616e61676572406578616d706c652e74657374222c226174223a22323032362d31322d33315431303a33353a32302e32363836345a222c22766961223a7b226368616e6e656c223a227465726d696e616c222c2275736572223a22726f6f74227d2c22726f756e64223a312c226c6576656c223a312c22646967657374223a2235653663663562343839356532343336613734623866306239376630666239666638646531336335633763623963393363613566303032373964333635626431227d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 8, '\x852437f6c159064847f826daa0e336593603a1606daecb302a3ea86bfc110a01', '\x7b226b696e64223a22617070726f76616c222c226f6e223a5b226469726563746f72225d2c2273696e6365223a22323032362d31322d33315431303a33353a32302e32363836345a222c2272656d696e64223a22323032372d30312d30315431303a33353a32302e32363836345a222c2265787069726573223a22323033362d31322d32385431303a33353a32302e32363836345a222c226c6576656c223a322c22646967657374223a2235653663663562343839356532343336613734623866306239376630666239666638646531336335633763623963393363613566303032373964333635626431222c22636f6e74656e74223a7b2263617365223a2233333532393865333338663566363230222c22726f756e64223a312c226669656c6473223a7b7d2c226974656d73223a5b7b22616d6f756e74223a223634302e3030222c2264617465223a22323032362d30312d3036227d5d2c2263757272656e6379223a22474250222c2266696c6573223a6e756c6c2c22726571756573746572223a5b226a6f696e6572222c226a6f696e6572406578616d706c652e74657374225d2c22666c616773223a5b224d65616c2061626f766520746865203630206c696d69743a20636f756c64206e6f7420636865636b2c2061732063617465676f7279206973206e6f74206b6e6f776e225d2c22726563697069656e7473223a5b5b2266696e616e6365222c2266696e616e6365406578616d706c652e74657374225d5d7d7d');
INSERT INTO pod_expenses.payloads VALUES ('335298e338f5f620', 9, '\x30192cacdf147ee939df33aa326141085b2c1c2672648e7bbc071f5c58a300fc', '\x7b22746f223a226469726563746f72222c2261646472657373223a226469726563746f72406578616d706c652e74657374222c2273797374656d223a226f75746c6f6f6b222c226b6579223a223164396564656364393464326333663566663939326238336261656238653238222c22707572706f7365223a2272657175657374222c22737461747573223a22756e617661696c61626c65222c2264657461696c223a226f75746c6f6f6b206973206e6f74207769726564222c226174223a22323032362d31322d33315431303a33353a32302e3335313732325a222c22717565756564223a22323032362d31322d33315431303a33353a32302e32363836345a222c2267617465223a22617070726f76616c2f322f31373938373133333230323638363430227d');


--
-- Data for Name: records; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: river_job; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.river_job VALUES (8, 'available', 0, 25, NULL, '2026-12-31 10:35:20.352597+00', NULL, '2027-01-01 10:35:20.26864+00', 1, '{"rev": 8, "case": "335298e338f5f620"}', NULL, NULL, 'carry', '{}', 'default', '{}', '\x0df0984217878da369f161b7b7a14a37748e66ccfb328fc51aee895f72a11298', B'11110001');


--
-- Data for Name: river_leader; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: river_migration; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.river_migration VALUES ('main', 1, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 2, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 3, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 4, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 5, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 6, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 7, '2026-12-31 10:35:19.77881+00');
INSERT INTO pod_expenses.river_migration VALUES ('main', 8, '2026-12-31 10:35:19.77881+00');


--
-- Data for Name: river_notification; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: river_queue; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: unsealed; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--



--
-- Data for Name: versions; Type: TABLE DATA; Schema: pod_expenses; Owner: pod_expenses_owner
--

INSERT INTO pod_expenses.versions VALUES ('9cf2d0a2e057c459325c8d76fbe6a761dd15ab99aa21803d91820339a96f21df', 1, NULL, '{}', '{"files":{"pod.yaml":"IyB5YW1sLWxhbmd1YWdlLXNlcnZlcjogJHNjaGVtYT1wb2Quc2NoZW1hLmpzb24KIyBUaGlzIGZpbGUgaXMgdGhlIHBvZDogd2hvIHRha2VzIHBhcnQsIHdobyBhcHByb3ZlcyB3aGF0LCBhbmQgd2hlcmUgYSBjYXNlIGdvZXMKIyBuZXh0LiBBZnRlciBhbiBlZGl0LCBydW4gcG9kd3JpZ2h0IGNoZWNrIGFuZCB0aGVuIHBvZHdyaWdodCBhcHBseS4gSXQgaG9sZHMgbm8KIyBzZWNyZXRzOyB0aG9zZSBnbyBpbiAuZW52Lgp2ZXJzaW9uOiAxCmNsaWVudDogRXhhbXBsZSBKb2luZXJ5CiMgSG93IGRhdGVzIGFuZCBudW1iZXJzIGFyZSB3cml0dGVuIGhlcmUsIGFuZCB3aG9zZSBjbG9jayBjb3VudHMuCmxvY2FsZTogZW4tR0IKdGltZXpvbmU6IEV1cm9wZS9Mb25kb24KIyBUaGVyZSBpcyBubyBzeXN0ZW0gb2YgcmVjb3JkLCBzbyBTdXBhYmFzZSB3aWxsIGhvbGQgdGhlIHJlY29yZHMuIFVudGlsIGl0IGlzCiMgcHJvdmlzaW9uZWQgdGhleSBhcmUgaW4gdGhlIHBvZCdzIGZvbGRlciwgd2hpY2ggc3VpdHMgYSBwaWxvdC4KYmFja2VuZDogbm9uZQoKam9iOgogIG5hbWU6IGV4cGVuc2VzCiAgZG9lczogUmVpbWJ1cnNlcyBzdGFmZiBmb3IgY29tcGFueSBzcGVuZGluZwogIGN1cnJlbmN5OiBHQlAKICAjIFJlcXVlc3RzIGFyZSB0YWtlbiBmcm9tIHRoZSBwZW9wbGUgaW4gdGhpcyBwb2QuCiAgcmVxdWVzdGVyczogW3Blb3BsZV0KICAjIFNldmVyYWwgZG9jdW1lbnRzIGluIG9uZSByZXF1ZXN0IG1ha2Ugb25lIGNhc2UuCiAgc2V2ZXJhbDogdG9nZXRoZXIKICAjIFdoYXQgYSBjYXNlIGhvbGRzOiBlYWNoIGZpZWxkIG9uY2UgZm9yIGV2ZXJ5IGl0ZW0sIHVubGVzcyBpdCBzYXlzIHBlcjogY2FzZS4KICBmaWVsZHM6CiAgICAtIHtuYW1lOiBtZXJjaGFudCwgdHlwZTogdGV4dCwgb3B0aW9uYWw6IHRydWV9CiAgICAtIHtuYW1lOiBkYXRlLCB0eXBlOiBkYXRlfQogICAgLSB7bmFtZTogYW1vdW50LCB0eXBlOiBtb25leSwgbGFiZWxzOiBbdG90YWwsIGFtb3VudCBkdWUsIGFtb3VudCBwYWlkXX0KICAgIC0ge25hbWU6IGNhdGVnb3J5LCB0eXBlOiBjaG9pY2UsIG9wdGlvbnM6IFt0cmF2ZWwsIG1lYWxzLCBzdXBwbGllcywgb3RoZXJdLCBvcHRpb25hbDogdHJ1ZX0KICAjIFRoZSB0b3RhbCBpcyB0aGlzIGZpZWxkLCBhZGRlZCB1cCBvdmVyIHRoZSBpdGVtcy4KICB0b3RhbDogYW1vdW50CiAgIyBBIGNhc2UgdGhhdCBhZ3JlZXMgd2l0aCBhbiBlYXJsaWVyIG9uZSBvbiB0aGVzZSBpcyBoZWxkIGFzIGEgcG9zc2libGUKICAjIGR1cGxpY2F0ZS4KICBzYW1lX3doZW46IFtkYXRlLCBhbW91bnRdCiAgIyBFdmVyeSBhcHByb3ZlciBpcyB3YXJuZWQgb2YgdGhlc2UuIFRoZXkgc3RvcCBub3RoaW5nLgogIGZsYWdzOgogICAgLSB7d2hlbjogY2F0ZWdvcnkgPT0gJ21lYWxzJyBhbmQgYW1vdW50ID4gNjAsIHNheTogTWVhbCBhYm92ZSB0aGUgNjAgbGltaXR9CiAgIyBObyBsYXJnZXIgdG90YWwgaXMgaXNzdWVkLCB3aG9ldmVyIGFwcHJvdmVzLgogIG5ldmVyX2Fib3ZlOiAxMDAwMAogICMgRXZlcnkgbGV2ZWwgdGhhdCBhcHBsaWVzIG11c3QgYXBwcm92ZSwgaW4gdGhpcyBvcmRlci4KICBhcHByb3ZhbHM6CiAgICAjIEV2ZXJ5IGNhc2UgbmVlZHMgV29ya3Nob3AgTWFuYWdlciB0byBhcHByb3ZlLiBJZiB0b28gZmV3IGFyZSBlbGlnaWJsZSwgaXQKICAgICMgZmFsbHMgdG8gTWFuYWdpbmcgRGlyZWN0b3IuCiAgICAtIHtieTogW21hbmFnZXJdLCBlbHNlOiBbZGlyZWN0b3JdfQogICAgIyBJZiB0aGUgdG90YWwgaXMgYWJvdmUgNTAwIEdCUCwgdGhlIGNhc2UgbmVlZHMgTWFuYWdpbmcgRGlyZWN0b3IgdG8KICAgICMgYXBwcm92ZS4KICAgIC0ge2J5OiBbZGlyZWN0b3JdLCBhYm92ZTogNTAwfQogICMgV2hvZXZlciBoYXMgbm90IHJlcGxpZWQgYnkgdGhlbiBpcyByZW1pbmRlZC4KICByZW1pbmRfYWZ0ZXI6IDEgd29ya2RheQogICMgVGhlbiB0aGUgY2FzZSBpcyBoZWxkIGZvciB0aGUgb3duZXIuIFNpbGVuY2UgbmV2ZXIgYXBwcm92ZXMuCiAgZXhwaXJlX2FmdGVyOiAzNjUwIGRheXMKICAjIFRoZSB0aXRsZSBvZiB0aGUgZmluaXNoZWQgZG9jdW1lbnQuCiAgcHJvZHVjZXM6IEV4cGVuc2UgY2xhaW0KICAjIFdobyBnZXRzIHRoZSByZXN1bHQsIG9uY2UgaXQgaXMgYXBwcm92ZWQuCiAgc2VuZF90bzoKICAgIC0gZmluYW5jZQoKIyBXaGF0IHNldHMgdGhlIHBvZCB0byB3b3JrLgp0cmlnZ2VyczoKICAjIE1haWwgdG8gb3V0bG9vayBvcGVucyBhIGNhc2UuCiAgLSB7bmFtZTogcmVjZWlwdHMsIGtpbmQ6IGVtYWlsLCBzeXN0ZW06IG91dGxvb2t9CiAgIyBBIG1lc3NhZ2UgaW4gc2xhY2sgb3BlbnMgYSBjYXNlLgogIC0ge25hbWU6IGFzaywga2luZDogY2hhdCwgc3lzdGVtOiBzbGFja30KICAjIEFub3RoZXIgcHJvZ3JhbSBvcGVucyBhIGNhc2Ugd2l0aCBQT1NUIC9ob29rcy9hcGkuCiAgLSB7bmFtZTogYXBpLCBraW5kOiB3ZWJob29rfQogICMgQSB3ZWIgZm9ybSBvcGVucyBhIGNhc2UuCiAgLSB7bmFtZTogY2xhaW0sIGtpbmQ6IGZvcm19CiAgIyBBIGRpZ2VzdCBvZiB3aGF0IGlzIHdhaXRpbmcgZ29lcyBvdXQgb24gdGhlIHNjaGVkdWxlIDAgOCAqICogMS01LgogIC0ge25hbWU6IG1vcm5pbmcsIGtpbmQ6IHNjaGVkdWxlLCBjcm9uOiAiMCA4ICogKiAxLTUiLCBkb2VzOiBkaWdlc3R9CgojIFdoYXRldmVyIGNhbm5vdCBnbyBvbiBpcyBoZWxkIGZvciB0aGUgb25lIHdobyBpcyB0aGUgb3duZXIuIEEgcGVyc29uIHdpdGggbm8KIyByZWFjaCBpcyB3cml0dGVuIHRvIGZyb20gdGhlIHBvZCdzIG1haWxib3gsIGlmIGl0IGhhcyBvbmUuCnBlb3BsZToKICAtIHtpZDogbGVhZCwgbmFtZTogT3BlcmF0aW9ucyBMZWFkLCBlbWFpbDogbGVhZEBleGFtcGxlLnRlc3QsIG93bmVyOiB0cnVlLCByZWFjaDogc2xhY2t9CiAgLSBpZDogbWFuYWdlcgogICAgbmFtZTogV29ya3Nob3AgTWFuYWdlcgogICAgZW1haWw6IG1hbmFnZXJAZXhhbXBsZS50ZXN0CiAgICBhbGlhc2VzOiBbd29ya3Nob3BAZXhhbXBsZS50ZXN0XQogICAgcmVhY2g6IHNsYWNrCiAgLSB7aWQ6IGRpcmVjdG9yLCBuYW1lOiBNYW5hZ2luZyBEaXJlY3RvciwgZW1haWw6IGRpcmVjdG9yQGV4YW1wbGUudGVzdCwgcmVhY2g6IG91dGxvb2t9CiAgLSB7aWQ6IGZpbmFuY2UsIG5hbWU6IEZpbmFuY2UgT2ZmaWNlciwgZW1haWw6IGZpbmFuY2VAZXhhbXBsZS50ZXN0LCByZWFjaDogb3V0bG9va30KICAtIHtpZDogam9pbmVyLCBuYW1lOiBTaXRlIEpvaW5lciwgZW1haWw6IGpvaW5lckBleGFtcGxlLnRlc3QsIHJlYWNoOiBvdXRsb29rfQoKIyBXaGF0IHRoZSBjbGllbnQgYWxyZWFkeSB1c2VzLiBPbmx5IGEgc3lzdGVtIHRoYXQgcGFzc2VzIHRoZSBtZW1iZXJzaGlwIGJhciBoYXMKIyBhIHNlYXQgaW4gdGhlIHBvZC4Kc3lzdGVtczoKICAjIEEgdG9vbDogaXQgY2Fubm90IGRlY2lkZSwgYXNrIHF1ZXN0aW9ucywgbmVnb3RpYXRlIG9yIGFuc3dlciBmb3IgYW4gb3V0Y29tZS4KICAtIHtuYW1lOiBvdXRsb29rLCBraW5kOiBtYWlsYm94LCBob2xkczogVGhlIHJlY2VpcHRzIG1haWxib3h9CiAgIyBBIHRvb2w6IGl0IGNhbm5vdCBkZWNpZGUsIGFzayBxdWVzdGlvbnMsIG5lZ290aWF0ZSBvciBhbnN3ZXIgZm9yIGFuIG91dGNvbWUuCiAgLSB7bmFtZTogc2xhY2ssIGtpbmQ6IHNsYWNrLCBob2xkczogVGVhbSBjaGF0fQogICMgQSB0b29sOiBpdCBjYW5ub3QgZGVjaWRlLCBhc2sgcXVlc3Rpb25zLCBuZWdvdGlhdGUgb3IgYW5zd2VyIGZvciBhbiBvdXRjb21lLgogIC0ge25hbWU6IGJveCwga2luZDogbm9uZSwgaG9sZHM6IFNjYW5uZWQgcGFwZXJ3b3JrfQoKIyBXaGF0IHRoZSBhZ2VudHMgbWF5IHVzZSBvZiBhIG1vZGVsLCBpbiBvbmUgdHVybiBhbmQgaW4gb25lIGRheS4gVGhlc2UgY2FwcwojIGhvbGQgYXMgdGhleSBzdGFuZDsgdG8gY2hhbmdlIHRoZW0sIHJlbW92ZSB0aGUgIyBzaWducy4KIyBidWRnZXQ6CiMgICB0dXJuOiB7Y2FsbHM6IDIwLCB0b2tlbnM6IDIwMDAwMCwgdGltZTogNW19CiMgICBkYXk6IHtjYWxsczogMjAwMCwgdG9rZW5zOiA1MDAwMDAwLCB0aW1lOiA4aH0KCiMgRWFjaCBtZW1iZXIgaGFzIG9uZSBqb2IuIEEgY2FzZSBsZWF2ZXMgYnkgdGhlIGZpcnN0IHdpcmUgdGhhdCBtYXRjaGVzLCBhbmQgaXMKIyBoZWxkIGZvciB0aGUgb3duZXIgaWYgbm9uZSBkb2VzIG9yIGEgd2lyZSBydW5zIG91dCBvZiByb3VuZHMuIEFuIGFnZW50IHdpdGggYQojIHByb21wdCBydW5zIG9uIGEgbW9kZWwsIGlmIG9uZSBpcyBzZXQ6IGl0IGZvbGxvd3MgaXRzIGZsb3csIGNhbiBsb2FkIGl0cwojIHNraWxscyBmcm9tIHRoZSBmb2xkZXIgc2tpbGxzLCBhbmQgaXMgb2ZmZXJlZCBvbmx5IHRoZSB0b29scyBsaXN0ZWQuCm1lbWJlcnM6CiAgIyBFdmVyeSByZXF1ZXN0IGVudGVycyBoZXJlLCBzbyB0aGF0IHdobyBtYXkgYXNrIGlzIHNldHRsZWQgaW4gb25lIHBsYWNlLgogIGNvb3JkaW5hdG9yOgogICAga2luZDogYWdlbnQKICAgIGpvYjogVGFrZXMgaW4gZWFjaCByZXF1ZXN0CiAgICB3aXJlczoKICAgICAgLSB7dG86IHJlYWRlciwgd2hlbjogb3V0LmFjY2VwdGVkfQoKICAjIFRoZSBydWxlcyBuZWVkIHZhbHVlcywgZWFjaCB3aXRoIGl0cyBzb3VyY2UuIEl0IG5ldmVyIGd1ZXNzZXMuCiAgcmVhZGVyOgogICAga2luZDogYWdlbnQKICAgIGpvYjogUmVhZHMgZWFjaCBkb2N1bWVudCBpbnRvIGZpZWxkcwogICAgcHJvbXB0OiA+LQogICAgICBZb3UgYXJlIHRoZSByZWFkZXIgZm9yIEV4YW1wbGUgSm9pbmVyeSwgaW4gYSB0ZWFtIHdpdGggdGhpcyBqb2I6CiAgICAgIFJlaW1idXJzZXMgc3RhZmYgZm9yIGNvbXBhbnkgc3BlbmRpbmcuIFlvdSByZXBvcnQgd2hhdCBkb2N1bWVudHMgc2F5LCBhbmQKICAgICAgcGVvcGxlIGRlY2lkZS4KICAgIGZsb3c6CiAgICAgIC0gZG86IExvYWQgdGhlIHNraWxsIHJlYWRlcgogICAgICAgIHdoeTogSXQgZGVzY3JpYmVzIHRoZSBmaWVsZHMgdGhhdCB5b3UgZmlsbAogICAgICAtIGRvOiBGaW5kIGV2ZXJ5IGl0ZW0gaW4gdGhlIGRvY3VtZW50cwogICAgICAgIHdoeTogT25lIGZpbGUgY2FuIGhvbGQgc2V2ZXJhbAogICAgICAtIGRvOiBUYWtlIGVhY2ggdmFsdWUgZnJvbSB0aGUgd29yZHMgb24gdGhlIHBhZ2UKICAgICAgICB3aHk6IENvZGUgY2hlY2tzIGl0IGFnYWluc3QgdGhlbQogICAgICAtIGRvOiBMZWF2ZSBvdXQgd2hhdGV2ZXIgaXMgYWJzZW50IG9yIHVuY2xlYXIKICAgICAgICB3aHk6IEEgcGVyc29uIGNhbiBiZSBhc2tlZCBhYm91dCBhIGdhcCBidXQgbm90IGFib3V0IGEgZ3Vlc3MKICAgIHNraWxsczogW3JlYWRlcl0KICAgIHdpcmVzOgogICAgICAtIHt0bzogY2hlY2tlciwgd2hlbjogb3V0LmNvbXBsZXRlfQogICAgICAtIHt0bzogcXVlc3Rpb24sIHdoZW46IG5vdCBvdXQuY29tcGxldGUsIG1heF9yb3VuZHM6IDN9CgogICMgVGhlIHJ1bGVzIGFyZSB0ZXN0ZWQgZmlyc3QsIHNvIHRoYXQgbm9ib2R5IGlzIGFza2VkIHRvIGFwcHJvdmUgaW4gdmFpbi4KICBjaGVja2VyOgogICAga2luZDogYWdlbnQKICAgIGpvYjogVGVzdHMgZWFjaCBjYXNlIGFnYWluc3QgdGhlIHJ1bGVzCiAgICB3aXJlczoKICAgICAgLSB7dG86IGFwcHJvdmFsLCB3aGVuOiBvdXQuY29tcGxldGV9CiAgICAgIC0ge3RvOiBxdWVzdGlvbiwgd2hlbjogbm90IG91dC5jb21wbGV0ZSwgbWF4X3JvdW5kczogM30KCiAgIyBEb3VidCBiZWNvbWVzIG9uZSBwb2ludGVkIHF1ZXN0aW9uIHRvIGEgcGVyc29uLgogIHF1ZXN0aW9uOgogICAga2luZDogZ2F0ZQogICAgam9iOiBBc2tzIGEgcGVyc29uIGZvciB3aGF0IGlzIG1pc3NpbmcKICAgIHdpcmVzOgogICAgICAtIHt0bzogcmVhZGVyLCB2ZXJkaWN0OiBhbnN3ZXJlZH0KCiAgIyBQZW9wbGUgZGVjaWRlLCBsZXZlbCBieSBsZXZlbC4gQSByZWplY3Rpb24gZW5kcyB0aGUgY2FzZSwgYW5kIHNpbGVuY2UgaG9sZHMKICAjIGl0IGZvciB0aGUgb3duZXIuCiAgYXBwcm92YWw6CiAgICBraW5kOiBnYXRlCiAgICBqb2I6IFdhaXRzIGZvciB0aGUgYXBwcm92ZXJzIHRvIGRlY2lkZQogICAgd2lyZXM6CiAgICAgIC0ge3RvOiBmaW5pc2hlciwgdmVyZGljdDogYXBwcm92ZWR9CiAgICAgIC0ge3RvOiBxdWVzdGlvbiwgdmVyZGljdDogcmV0dXJuZWQsIG1heF9yb3VuZHM6IDJ9CgogICMgT25seSBhIGZpbmlzaGVyIGlzc3VlcyBhbnl0aGluZywgYW5kIGl0IGNoZWNrcyB0aGUgYXBwcm92YWxzIGFuZCB0aGUgcnVsZXMKICAjIGFnYWluIGZpcnN0LgogIGZpbmlzaGVyOgogICAga2luZDogZmluaXNoZXIKICAgIGpvYjogSXNzdWVzIHRoZSBhcHByb3ZlZCBkb2N1bWVudAoKICAjIE5vIGNhc2UgbWF5IHN0b3AgdW5ub3RpY2VkLiBJdCB3YXRjaGVzIGFsbCB0aGUgb3RoZXJzLCBzbyBpdCBuZWVkcyBubyB3aXJlLgogIHN1cGVydmlzb3I6CiAgICBraW5kOiBhZ2VudAogICAgam9iOiBUZWxscyB0aGUgb3duZXIgb2YgZXZlcnkgaGVsZCBjYXNlCg==","skills/reader.md":"LS0tCmRlc2NyaXB0aW9uOiBXaGF0IGVhY2ggZmllbGQgaXMgY2FsbGVkIGluIGRvY3VtZW50cywgYW5kIGhvdyB2YWx1ZXMgYXJlIHdyaXR0ZW4gaGVyZS4KLS0tCgojIyBUaGUgZmllbGRzCgotIGBtZXJjaGFudGAgaXMgdGV4dCwgZm9yIGVhY2ggaXRlbS4gSXQgbWF5IGJlIGFic2VudC4KLSBgZGF0ZWAgaXMgYSBkYXRlLCBmb3IgZWFjaCBpdGVtLgotIGBhbW91bnRgIGlzIGFuIGFtb3VudCBvZiBtb25leSwgZm9yIGVhY2ggaXRlbS4gTG9vayBmb3Ig4oCcdG90YWzigJ0sIOKAnGFtb3VudCBkdWXigJ0gb3Ig4oCcYW1vdW50IHBhaWTigJ0uCi0gYGNhdGVnb3J5YCBpcyBvbmUgb2Yg4oCcdHJhdmVs4oCdLCDigJxtZWFsc+KAnSwg4oCcc3VwcGxpZXPigJ0gb3Ig4oCcb3RoZXLigJ0sIGZvciBlYWNoIGl0ZW0uIEl0IG1heSBiZSBhYnNlbnQuCgojIyBIb3cgdmFsdWVzIGFyZSB3cml0dGVuCgotIFRoZSBsb2NhbGUgaXMgZW4tR0IuIEEgZG9jdW1lbnQgbWF5IHVzZSBhbm90aGVyIGxhbmd1YWdlLCBvciBvdGhlciB3b3JkcyBmb3IgYSBsYWJlbC4KLSBOdW1iZXJzIGhlcmUgbG9vayBsaWtlIDEyLDM0NS42Ny4KLSBNb25leSBpcyBpbiBHQlAuIE5ldmVyIGNvbnZlcnQgYW5vdGhlciBjdXJyZW5jeS4gQSBjcmVkaXQga2VlcHMgaXRzIG1pbnVzIHNpZ24uCi0gRGF5IGFuZCBtb250aCBjb21lIGluIHRoZSBvcmRlciBvZiB0aGF0IGxvY2FsZSwgdW5sZXNzIHRoZSBkb2N1bWVudCBzaG93cyBvdGhlcndpc2UuIE5ldmVyIHN1cHBseSBhIG1pc3NpbmcgeWVhci4KCiMjIFdoYXQgcmVzdHMgb24gdGhlbQoKLSBSZXBvcnQgYSB2YWx1ZSBhcyBpdCBzdGFuZHMgZXZlbiBpZiBpdCBsb29rcyB3cm9uZzogY29kZSB0ZXN0cyB0aGUgcnVsZXMsIGFuZCBwZW9wbGUganVkZ2UuCi0gQ29kZSBhZGRzIHVwIGBhbW91bnRgIG92ZXIgdGhlIGl0ZW1zLCBzbyBuZXZlciByZXBvcnQgYm90aCBhIHN1bSBhbmQgaXRzIHBhcnRzLCBvciBvbmUgaXRlbSB0d2ljZS4KLSBEdXBsaWNhdGVzIGFyZSBmb3VuZCBieSBgZGF0ZWAgYW5kIGBhbW91bnRgLiBLZWVwIGV2ZXJ5IGxldHRlciBhbmQgbGVhZGluZyB6ZXJvLgotIElmIGBjYXRlZ29yeSA9PSAnbWVhbHMnIGFuZCBhbW91bnQgPiA2MGAsIGFwcHJvdmVycyBhcmUgd2FybmVkIOKAnE1lYWwgYWJvdmUgdGhlIDYwIGxpbWl04oCdLgo="},"applied":"2026-12-31T10:35:20.071332Z"}');


--
-- Name: river_job_id_seq; Type: SEQUENCE SET; Schema: pod_expenses; Owner: pod_expenses_owner
--

SELECT pg_catalog.setval('pod_expenses.river_job_id_seq', 8, true);


--
-- Name: river_notification_id_seq; Type: SEQUENCE SET; Schema: pod_expenses; Owner: pod_expenses_owner
--

SELECT pg_catalog.setval('pod_expenses.river_notification_id_seq', 1, false);


--
-- Name: cases cases_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (key);


--
-- Name: claims claims_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (key);


--
-- Name: entities entities_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.entities
    ADD CONSTRAINT entities_pkey PRIMARY KEY (key);


--
-- Name: erasures erasures_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (name, case_id, n);


--
-- Name: issued_items issued_items_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.issued_items
    ADD CONSTRAINT issued_items_pkey PRIMARY KEY (key);


--
-- Name: leaves leaves_case_id_n_key; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.leaves
    ADD CONSTRAINT leaves_case_id_n_key UNIQUE (case_id, n);


--
-- Name: leaves leaves_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.leaves
    ADD CONSTRAINT leaves_pkey PRIMARY KEY (idx);


--
-- Name: ledger ledger_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (case_id, n);


--
-- Name: marks marks_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (key);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);


--
-- Name: payloads payloads_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (case_id, n);


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (id);


--
-- Name: river_job river_job_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


--
-- Name: river_leader river_leader_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


--
-- Name: river_migration river_migration_pkey1; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


--
-- Name: river_notification river_notification_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


--
-- Name: river_queue river_queue_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


--
-- Name: unsealed unsealed_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.unsealed
    ADD CONSTRAINT unsealed_pkey PRIMARY KEY (case_id, n);


--
-- Name: versions versions_pkey; Type: CONSTRAINT; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE ONLY pod_expenses.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (key);


--
-- Name: cases_due; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX cases_due ON pod_expenses.cases USING btree (due, key) WHERE (due IS NOT NULL);


--
-- Name: cases_tags; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX cases_tags ON pod_expenses.cases USING gin (tags);


--
-- Name: river_job_args_index; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_job_args_index ON pod_expenses.river_job USING gin (args);


--
-- Name: river_job_kind; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_job_kind ON pod_expenses.river_job USING btree (kind);


--
-- Name: river_job_live_case; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_job_live_case ON pod_expenses.river_job USING btree (((args ->> 'case'::text))) WHERE (finalized_at IS NULL);


--
-- Name: river_job_metadata_index; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_job_metadata_index ON pod_expenses.river_job USING gin (metadata);


--
-- Name: river_job_prioritized_fetching_index; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_job_prioritized_fetching_index ON pod_expenses.river_job USING btree (state, queue, priority, scheduled_at, id);


--
-- Name: river_job_state_and_finalized_at_index; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_job_state_and_finalized_at_index ON pod_expenses.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


--
-- Name: river_job_unique_idx; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE UNIQUE INDEX river_job_unique_idx ON pod_expenses.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND pod_expenses.river_job_state_in_bitmask(unique_states, state));


--
-- Name: river_notification_created_at_idx; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_notification_created_at_idx ON pod_expenses.river_notification USING btree (created_at);


--
-- Name: river_notification_topic_id_idx; Type: INDEX; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE INDEX river_notification_topic_id_idx ON pod_expenses.river_notification USING btree (topic, id);


--
-- Name: ledger check_chain; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER check_chain BEFORE INSERT ON pod_expenses.ledger FOR EACH ROW EXECUTE FUNCTION pod_expenses.check_chain();

ALTER TABLE pod_expenses.ledger ENABLE ALWAYS TRIGGER check_chain;


--
-- Name: erasures check_erasure; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER check_erasure BEFORE INSERT ON pod_expenses.erasures FOR EACH ROW EXECUTE FUNCTION pod_expenses.check_erasure();

ALTER TABLE pod_expenses.erasures ENABLE ALWAYS TRIGGER check_erasure;


--
-- Name: issued_items feed_records; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER feed_records AFTER INSERT OR DELETE OR UPDATE ON pod_expenses.issued_items FOR EACH ROW EXECUTE FUNCTION pod_expenses.feed_records();

ALTER TABLE pod_expenses.issued_items ENABLE ALWAYS TRIGGER feed_records;


--
-- Name: erasures insert_only; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER insert_only BEFORE DELETE OR UPDATE OR TRUNCATE ON pod_expenses.erasures FOR EACH STATEMENT EXECUTE FUNCTION pod_expenses.refuse_change();

ALTER TABLE pod_expenses.erasures ENABLE ALWAYS TRIGGER insert_only;


--
-- Name: leaves insert_only; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER insert_only BEFORE DELETE OR UPDATE OR TRUNCATE ON pod_expenses.leaves FOR EACH STATEMENT EXECUTE FUNCTION pod_expenses.refuse_change();

ALTER TABLE pod_expenses.leaves ENABLE ALWAYS TRIGGER insert_only;


--
-- Name: ledger insert_only; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER insert_only BEFORE DELETE OR UPDATE OR TRUNCATE ON pod_expenses.ledger FOR EACH STATEMENT EXECUTE FUNCTION pod_expenses.refuse_change();

ALTER TABLE pod_expenses.ledger ENABLE ALWAYS TRIGGER insert_only;


--
-- Name: erasures insert_only_rows; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER insert_only_rows BEFORE DELETE OR UPDATE ON pod_expenses.erasures FOR EACH ROW EXECUTE FUNCTION pod_expenses.refuse_change();

ALTER TABLE pod_expenses.erasures ENABLE ALWAYS TRIGGER insert_only_rows;


--
-- Name: leaves insert_only_rows; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER insert_only_rows BEFORE DELETE OR UPDATE ON pod_expenses.leaves FOR EACH ROW EXECUTE FUNCTION pod_expenses.refuse_change();

ALTER TABLE pod_expenses.leaves ENABLE ALWAYS TRIGGER insert_only_rows;


--
-- Name: ledger insert_only_rows; Type: TRIGGER; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE TRIGGER insert_only_rows BEFORE DELETE OR UPDATE ON pod_expenses.ledger FOR EACH ROW EXECUTE FUNCTION pod_expenses.refuse_change();

ALTER TABLE pod_expenses.ledger ENABLE ALWAYS TRIGGER insert_only_rows;


--
-- Name: erasures; Type: ROW SECURITY; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE pod_expenses.erasures ENABLE ROW LEVEL SECURITY;

--
-- Name: leaves; Type: ROW SECURITY; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE pod_expenses.leaves ENABLE ROW LEVEL SECURITY;

--
-- Name: ledger; Type: ROW SECURITY; Schema: pod_expenses; Owner: pod_expenses_owner
--

ALTER TABLE pod_expenses.ledger ENABLE ROW LEVEL SECURITY;

--
-- Name: erasures may_insert; Type: POLICY; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE POLICY may_insert ON pod_expenses.erasures FOR INSERT TO pod_expenses_owner, pod_expenses_daemon WITH CHECK (true);


--
-- Name: leaves may_insert; Type: POLICY; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE POLICY may_insert ON pod_expenses.leaves FOR INSERT TO pod_expenses_owner, pod_expenses_daemon WITH CHECK (true);


--
-- Name: ledger may_insert; Type: POLICY; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE POLICY may_insert ON pod_expenses.ledger FOR INSERT TO pod_expenses_owner, pod_expenses_daemon WITH CHECK (true);


--
-- Name: erasures may_read; Type: POLICY; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE POLICY may_read ON pod_expenses.erasures FOR SELECT TO pod_expenses_owner, pod_expenses_daemon USING (true);


--
-- Name: leaves may_read; Type: POLICY; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE POLICY may_read ON pod_expenses.leaves FOR SELECT TO pod_expenses_owner, pod_expenses_daemon USING (true);


--
-- Name: ledger may_read; Type: POLICY; Schema: pod_expenses; Owner: pod_expenses_owner
--

CREATE POLICY may_read ON pod_expenses.ledger FOR SELECT TO pod_expenses_owner, pod_expenses_daemon USING (true);


--
-- Name: SCHEMA pod_expenses; Type: ACL; Schema: -; Owner: pod_expenses_owner
--

GRANT USAGE ON SCHEMA pod_expenses TO pod_expenses_daemon;


--
-- Name: FUNCTION add_record_column(name text, kind text); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.add_record_column(name text, kind text) FROM PUBLIC;
GRANT ALL ON FUNCTION pod_expenses.add_record_column(name text, kind text) TO pod_expenses_daemon;


--
-- Name: FUNCTION check_chain(); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.check_chain() FROM PUBLIC;


--
-- Name: FUNCTION check_erasure(); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.check_erasure() FROM PUBLIC;


--
-- Name: FUNCTION commit_change(row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamp with time zone[], row_tags text[], row_data text[], row_offers boolean[], entry_cases text[], entry_ns bigint[], entry_prevs bytea[], entry_lines bytea[], entry_salts bytea[], entry_details bytea[], seal_from bigint, seal_cases text[], seal_ns bigint[]); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.commit_change(row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamp with time zone[], row_tags text[], row_data text[], row_offers boolean[], entry_cases text[], entry_ns bigint[], entry_prevs bytea[], entry_lines bytea[], entry_salts bytea[], entry_details bytea[], seal_from bigint, seal_cases text[], seal_ns bigint[]) FROM PUBLIC;
GRANT ALL ON FUNCTION pod_expenses.commit_change(row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamp with time zone[], row_tags text[], row_data text[], row_offers boolean[], entry_cases text[], entry_ns bigint[], entry_prevs bytea[], entry_lines bytea[], entry_salts bytea[], entry_details bytea[], seal_from bigint, seal_cases text[], seal_ns bigint[]) TO pod_expenses_daemon;


--
-- Name: FUNCTION erase_payloads(chain text, place bigint); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.erase_payloads(chain text, place bigint) FROM PUBLIC;
GRANT ALL ON FUNCTION pod_expenses.erase_payloads(chain text, place bigint) TO pod_expenses_daemon;


--
-- Name: FUNCTION feed_records(); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.feed_records() FROM PUBLIC;


--
-- Name: FUNCTION keep_documents(); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.keep_documents() FROM PUBLIC;


--
-- Name: FUNCTION offer_case(case_key text, case_rev bigint, run_at timestamp with time zone); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.offer_case(case_key text, case_rev bigint, run_at timestamp with time zone) FROM PUBLIC;
GRANT ALL ON FUNCTION pod_expenses.offer_case(case_key text, case_rev bigint, run_at timestamp with time zone) TO pod_expenses_daemon;


--
-- Name: FUNCTION parse_json(source text); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.parse_json(source text) FROM PUBLIC;


--
-- Name: FUNCTION put_record(item_key text, source text); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.put_record(item_key text, source text) FROM PUBLIC;


--
-- Name: FUNCTION record_column(field text); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.record_column(field text) FROM PUBLIC;


--
-- Name: FUNCTION record_fits(value text, type oid); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.record_fits(value text, type oid) FROM PUBLIC;


--
-- Name: FUNCTION refuse_change(); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.refuse_change() FROM PUBLIC;


--
-- Name: FUNCTION river_job_state_in_bitmask(bitmask bit, state pod_expenses.river_job_state); Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

REVOKE ALL ON FUNCTION pod_expenses.river_job_state_in_bitmask(bitmask bit, state pod_expenses.river_job_state) FROM PUBLIC;
GRANT ALL ON FUNCTION pod_expenses.river_job_state_in_bitmask(bitmask bit, state pod_expenses.river_job_state) TO pod_expenses_daemon;


--
-- Name: TABLE cases; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,UPDATE ON TABLE pod_expenses.cases TO pod_expenses_daemon;


--
-- Name: TABLE claims; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,UPDATE ON TABLE pod_expenses.claims TO pod_expenses_daemon;


--
-- Name: TABLE entities; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.entities TO pod_expenses_daemon;


--
-- Name: TABLE erasures; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT ON TABLE pod_expenses.erasures TO pod_expenses_daemon;


--
-- Name: TABLE issued_items; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.issued_items TO pod_expenses_daemon;


--
-- Name: TABLE leaves; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT ON TABLE pod_expenses.leaves TO pod_expenses_daemon;


--
-- Name: TABLE ledger; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT ON TABLE pod_expenses.ledger TO pod_expenses_daemon;


--
-- Name: TABLE marks; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.marks TO pod_expenses_daemon;


--
-- Name: TABLE migrations; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT ON TABLE pod_expenses.migrations TO pod_expenses_daemon;


--
-- Name: TABLE payloads; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT ON TABLE pod_expenses.payloads TO pod_expenses_daemon;


--
-- Name: TABLE river_job; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.river_job TO pod_expenses_daemon;


--
-- Name: SEQUENCE river_job_id_seq; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT USAGE ON SEQUENCE pod_expenses.river_job_id_seq TO pod_expenses_daemon;


--
-- Name: TABLE river_leader; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.river_leader TO pod_expenses_daemon;


--
-- Name: TABLE river_migration; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT ON TABLE pod_expenses.river_migration TO pod_expenses_daemon;


--
-- Name: TABLE river_notification; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.river_notification TO pod_expenses_daemon;


--
-- Name: SEQUENCE river_notification_id_seq; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT USAGE ON SEQUENCE pod_expenses.river_notification_id_seq TO pod_expenses_daemon;


--
-- Name: TABLE river_queue; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE pod_expenses.river_queue TO pod_expenses_daemon;


--
-- Name: TABLE unsealed; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,DELETE ON TABLE pod_expenses.unsealed TO pod_expenses_daemon;


--
-- Name: TABLE versions; Type: ACL; Schema: pod_expenses; Owner: pod_expenses_owner
--

GRANT SELECT,INSERT,UPDATE ON TABLE pod_expenses.versions TO pod_expenses_daemon;


--
-- PostgreSQL database dump complete
--


