-- Cases are written as sets, so that many changes can be saved as one.
DROP FUNCTION @schema.commit_change;

-- A case is rewritten at every step, and is not worth compressing each time.
ALTER TABLE @schema.cases SET (toast_tuple_target = 8160);

-- commit_change saves one change, whole or not at all. It returns null, or the
-- SQLSTATE and message of its refusal, so that the other changes of the same
-- statement stand. PW001 means stale, and PW100 invalid.
--
-- row_jobs gives the state of a case's next job, if it is to have one, and
-- row_ends the revision whose running job is over.
--
-- Every lookup is by key. The planner's settings, and subqueries in place of
-- joins, keep a plan that was made while the tables were empty from scanning
-- them once they are large.
CREATE FUNCTION @schema.commit_change(
    unders bigint[],
    row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamptz[],
    row_tags text[], row_data text[], row_jobs text[], row_ends bigint[],
    entry_cases text[], entry_ns bigint[], entry_prevs bytea[],
    entry_lines bytea[], entry_salts bytea[], entry_details bytea[],
    seal_from bigint, seal_cases text[], seal_ns bigint[]
) RETURNS text LANGUAGE plpgsql
SET search_path = ''
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
AS $$
DECLARE
    r record;
    written bigint;
    missed bigint;
BEGIN
    -- A pod's writers take turns, so they cannot deadlock. A turn is one
    -- statement, and never spans a round trip.
    PERFORM pg_advisory_xact_lock('@schema.cases'::regclass::oid::int, 0);
    BEGIN
        unders := array_remove(unders, 0);
        IF cardinality(unders) > 0 THEN
            IF coalesce((SELECT rev FROM @schema.marks WHERE key = 'current'), 0) <> ANY (unders) THEN
                RAISE 'the pod has changed' USING ERRCODE = 'PW001';
            END IF;
        END IF;

        -- Nearly every change writes a case or a new claim, so that statement keeps its plan.
        WITH u AS (
            SELECT u.tbl, u.key, u.rev, u.due, ARRAY(SELECT json_array_elements_text(u.tags::json)) AS tags, u.data
            FROM unnest(row_tables, row_keys, row_revs, row_dues, row_tags, row_data) AS u (tbl, key, rev, due, tags, data)
            WHERE u.tbl = 'cases' OR u.tbl = 'claims' AND u.rev = 0
        ), opened AS (
            INSERT INTO @schema.cases (key, rev, due, tags, data)
            SELECT key, 1, due, tags, data FROM u WHERE tbl = 'cases' AND rev = 0
            ON CONFLICT (key) DO NOTHING RETURNING 1
        ), claimed AS (
            INSERT INTO @schema.claims (key, rev, due, tags, data)
            SELECT key, 1, due, tags, data FROM u WHERE tbl = 'claims'
            ON CONFLICT (key) DO NOTHING RETURNING 1
        ), moved AS (
            UPDATE @schema.cases c SET rev = u.rev + 1, due = u.due, tags = u.tags, data = u.data
            FROM u WHERE u.rev > 0 AND c.ctid = (SELECT ctid FROM @schema.cases WHERE key = u.key) AND c.rev = u.rev RETURNING 1
        )
        SELECT (SELECT count(*) FROM u) - count(*) INTO missed
        FROM (TABLE opened UNION ALL TABLE claimed UNION ALL TABLE moved) saved;
        IF missed > 0 THEN
            RAISE 'one of % is not at the revision that was read', row_keys[:5] USING ERRCODE = 'PW001';
        END IF;

        FOR r IN
            SELECT u.tbl, u.key, u.rev, u.due, ARRAY(SELECT json_array_elements_text(u.tags::json)) AS tags, u.data
            FROM unnest(row_tables, row_keys, row_revs, row_dues, row_tags, row_data) AS u (tbl, key, rev, due, tags, data)
            WHERE NOT (u.tbl = 'cases' OR u.tbl = 'claims' AND u.rev = 0)
        LOOP
            EXECUTE format(CASE r.rev
                WHEN 0 THEN 'INSERT INTO @schema.%I (key, rev, due, tags, data) VALUES ($1, $2 + 1, $3, $4, $5) ON CONFLICT (key) DO NOTHING'
                ELSE 'UPDATE @schema.%I SET rev = $2 + 1, due = $3, tags = $4, data = $5 WHERE key = $1 AND rev = $2'
            END, r.tbl) USING r.key, r.rev, r.due, r.tags, r.data;
            GET DIAGNOSTICS written = ROW_COUNT;
            IF written = 0 THEN
                RAISE '% "%" is not at revision %', r.tbl, r.key, r.rev USING ERRCODE = 'PW001';
            END IF;
        END LOOP;

        DELETE FROM @schema.river_job WHERE id = ANY (ARRAY(
            SELECT j.id FROM unnest(row_tables, row_keys, row_revs, row_ends) AS u (tbl, key, rev, ends), LATERAL (
                SELECT id FROM @schema.river_job WHERE args ->> 'case' = u.key AND finalized_at IS NULL
                    AND (state <> 'running' OR (args ->> 'rev')::bigint = u.ends) OFFSET 0
            ) j WHERE u.tbl = 'cases' AND u.rev > 0));
        IF cardinality(array_remove(row_jobs, '')) > 0 THEN
            INSERT INTO @schema.river_job (kind, args, state, scheduled_at, attempted_at, unique_key, unique_states)
            SELECT 'carry', jsonb_build_object('case', u.key, 'rev', u.rev + 1), u.job::@schema.river_job_state, u.due,
                CASE u.job WHEN 'running' THEN clock_timestamp() END,
                CASE u.job WHEN 'available' THEN sha256(convert_to(u.rev + 1 || '/' || u.key, 'UTF8')) END, B'11110001'
            FROM unnest(row_keys, row_revs, row_dues, row_jobs) AS u (key, rev, due, job) WHERE u.job <> ''
            ON CONFLICT DO NOTHING;
        END IF;

        IF cardinality(entry_cases) > 0 THEN
            -- Only a case's first entry in the change comes with its prev.
            SELECT e.case_id, e.n INTO r
            FROM unnest(entry_cases, entry_ns, entry_prevs) AS e (case_id, n, prev)
            LEFT JOIN LATERAL (
                SELECT l.n, l.hash FROM @schema.ledger l WHERE l.case_id = e.case_id ORDER BY l.n DESC LIMIT 1
            ) head ON true
            WHERE e.prev IS NOT NULL AND (e.n <> coalesce(head.n, 0) + 1
                OR e.prev <> convert_to(coalesce(encode(head.hash, 'hex'), ''), 'UTF8'))
            LIMIT 1;
            IF FOUND THEN
                RAISE 'entry % does not extend the chain of case "%"', r.n, r.case_id USING ERRCODE = 'PW001';
            END IF;
            INSERT INTO @schema.ledger (case_id, n, line)
            SELECT * FROM unnest(entry_cases, entry_ns, entry_lines);
            INSERT INTO @schema.payloads (case_id, n, salt, details)
            SELECT * FROM unnest(entry_cases, entry_ns, entry_salts, entry_details) AS e (case_id, n, salt, details)
            WHERE e.salt IS NOT NULL OR e.details IS NOT NULL;
        END IF;

        IF seal_from IS NOT NULL THEN
            IF seal_from <> (SELECT coalesce(max(idx) + 1, 0) FROM @schema.leaves) THEN
                RAISE 'the tree does not end at leaf %', seal_from USING ERRCODE = 'PW001';
            END IF;
            BEGIN
                INSERT INTO @schema.leaves (idx, case_id, n)
                SELECT seal_from + s.place - 1, s.case_id, s.n
                FROM unnest(seal_cases, seal_ns) WITH ORDINALITY AS s (case_id, n, place);
            EXCEPTION WHEN unique_violation THEN
                RAISE 'the seal names an entry that is already sealed' USING ERRCODE = 'PW001';
            END;
            -- A seal names each chain's entries without a gap, so its two ends tell.
            FOR r IN SELECT s.case_id, min(s.n) AS first, max(s.n) AS last FROM unnest(seal_cases, seal_ns) AS s (case_id, n) GROUP BY 1 LOOP
                PERFORM FROM @schema.ledger l WHERE l.case_id = r.case_id AND l.n = r.last
                    AND (r.first = 1 OR (SELECT true FROM @schema.leaves p WHERE p.case_id = r.case_id AND p.n = r.first - 1));
                IF NOT FOUND THEN
                    RAISE 'entries % to % of case "%" are not the next of its chain to be sealed', r.first, r.last, r.case_id USING ERRCODE = 'PW100';
                END IF;
                DELETE FROM @schema.unsealed u WHERE u.case_id = r.case_id AND u.n <= r.last;
            END LOOP;
        END IF;

        INSERT INTO @schema.unsealed (case_id, n)
        SELECT * FROM unnest(entry_cases, entry_ns) AS e (case_id, n)
        WHERE seal_from IS NULL OR (SELECT true FROM @schema.leaves l WHERE l.case_id = e.case_id AND l.n = e.n) IS NULL;
        RETURN NULL;
    EXCEPTION WHEN OTHERS THEN
        RETURN SQLSTATE || SQLERRM;
    END;
END $$;
