CREATE INDEX river_job_live_case ON @schema.river_job ((args ->> 'case')) WHERE finalized_at IS NULL;

-- offer_case gives a case one job for one revision. The job is available from
-- the start, since River fetches none before its time, and its scheduler would
-- add seconds. The mask names the states that are not final.
CREATE FUNCTION @schema.offer_case(case_key text, case_rev bigint, run_at timestamptz)
RETURNS void LANGUAGE plpgsql SET search_path = '' AS $$
BEGIN
    INSERT INTO @schema.river_job (kind, args, scheduled_at, unique_key, unique_states)
    VALUES ('carry', jsonb_build_object('case', case_key, 'rev', case_rev), run_at,
            sha256(convert_to(case_rev || '/' || case_key, 'UTF8')), B'11110001')
    ON CONFLICT DO NOTHING;
END $$;

-- commit_change saves one change, whole or not at all. It returns null, or the
-- SQLSTATE and message of its refusal, so that the other changes of the same
-- statement stand. PW001 means stale, and PW100 invalid.
--
-- Every lookup is by key. The planner's settings keep a plan that was made
-- while the tables were empty from scanning them once they are large.
CREATE FUNCTION @schema.commit_change(
    row_tables text[], row_keys text[], row_revs bigint[], row_dues timestamptz[],
    row_tags text[], row_data text[], row_offers boolean[],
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
BEGIN
    -- A pod's writers take turns, so they cannot deadlock. A turn is one
    -- statement, and never spans a round trip.
    PERFORM pg_advisory_xact_lock('@schema.cases'::regclass::oid::int, 0);
    BEGIN
        FOR r IN
            SELECT u.tbl, u.key, u.rev, u.due, ARRAY(SELECT json_array_elements_text(u.tags::json)) AS tags, u.data, u.offer
            FROM unnest(row_tables, row_keys, row_revs, row_dues, row_tags, row_data, row_offers)
                AS u (tbl, key, rev, due, tags, data, offer)
        LOOP
            -- Nearly every change writes a case, so those statements keep their plans.
            IF r.tbl = 'cases' AND r.rev = 0 THEN
                INSERT INTO @schema.cases (key, rev, due, tags, data) VALUES (r.key, 1, r.due, r.tags, r.data)
                ON CONFLICT (key) DO NOTHING;
            ELSIF r.tbl = 'cases' THEN
                UPDATE @schema.cases SET rev = r.rev + 1, due = r.due, tags = r.tags, data = r.data
                WHERE key = r.key AND rev = r.rev;
            ELSE
                EXECUTE format(CASE r.rev
                    WHEN 0 THEN 'INSERT INTO @schema.%I (key, rev, due, tags, data) VALUES ($1, $2 + 1, $3, $4, $5) ON CONFLICT (key) DO NOTHING'
                    ELSE 'UPDATE @schema.%I SET rev = $2 + 1, due = $3, tags = $4, data = $5 WHERE key = $1 AND rev = $2'
                END, r.tbl) USING r.key, r.rev, r.due, r.tags, r.data;
            END IF;
            GET DIAGNOSTICS written = ROW_COUNT;
            IF written = 0 THEN
                RAISE '% "%" is not at revision %', r.tbl, r.key, r.rev USING ERRCODE = 'PW001';
            END IF;
            IF r.tbl = 'cases' AND r.rev > 0 THEN
                DELETE FROM @schema.river_job
                WHERE args ->> 'case' = r.key AND finalized_at IS NULL AND state <> 'running';
            END IF;
            IF r.offer THEN
                PERFORM @schema.offer_case(r.key, r.rev + 1, r.due);
            END IF;
        END LOOP;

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
            INSERT INTO @schema.leaves (idx, case_id, n)
            SELECT seal_from + s.place - 1, s.case_id, s.n
            FROM unnest(seal_cases, seal_ns) WITH ORDINALITY AS s (case_id, n, place)
            ON CONFLICT DO NOTHING;
            GET DIAGNOSTICS written = ROW_COUNT;
            IF written < cardinality(seal_cases) THEN
                RAISE 'the seal names an entry that is already sealed' USING ERRCODE = 'PW001';
            END IF;
            SELECT s.case_id, s.n INTO r FROM unnest(seal_cases, seal_ns) AS s (case_id, n)
            WHERE (SELECT true FROM @schema.ledger l WHERE l.case_id = s.case_id AND l.n = s.n) IS NULL
                OR s.n > 1 AND (SELECT true FROM @schema.leaves l WHERE l.case_id = s.case_id AND l.n = s.n - 1) IS NULL
            LIMIT 1;
            IF FOUND THEN
                RAISE 'entry % of case "%" is not the next of its chain to be sealed', r.n, r.case_id USING ERRCODE = 'PW100';
            END IF;
            FOR r IN SELECT s.case_id, max(s.n) AS n FROM unnest(seal_cases, seal_ns) AS s (case_id, n) GROUP BY 1 LOOP
                DELETE FROM @schema.unsealed u WHERE u.case_id = r.case_id AND u.n <= r.n;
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
