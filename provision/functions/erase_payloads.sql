DECLARE
  listed jsonb;
BEGIN
  SELECT {schema}.parse_json(convert_from(p.details, 'UTF8'))->'entries' INTO listed
  FROM {schema}.ledger l JOIN {schema}.payloads p USING (case_id, n)
  WHERE l.case_id = chain AND l.n = place
    AND {schema}.parse_json(convert_from(l.line, 'UTF8'))->>'kind' = 'erased';
  IF NOT FOUND THEN
    RAISE EXCEPTION 'entry % of case % is not a recorded erasure', place, chain
      USING ERRCODE = 'PW003';
  END IF;
  DELETE FROM {schema}.payloads p USING {schema}.ledger l
  WHERE p.case_id = chain AND l.case_id = chain AND l.n = p.n AND listed ? encode(l.hash, 'hex')
    AND {schema}.parse_json(convert_from(l.line, 'UTF8'))->>'kind' NOT IN ('erased', 'break');
END
