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
  entry := coalesce({schema}.parse_json(source),
    {schema}.parse_json(regexp_replace(source, '[\\]ud[89a-f]', E'\\\\u00', 'gi')));
  -- A row trigger sees the rows that its own statement has already inserted.
  SELECT l.n, encode(sha256(decode('00', 'hex') || l.line), 'hex') INTO head_n, head_hash
    FROM {schema}.ledger l WHERE l.case_id = NEW.case_id ORDER BY l.n DESC LIMIT 1;
  IF NEW.n = coalesce(head_n, 0) + 1
    AND entry->'case' = to_jsonb(NEW.case_id)
    AND entry->'n' = to_jsonb(NEW.n)
    AND entry->'prev' = to_jsonb(coalesce(head_hash, '')) THEN
    RETURN NEW;
  END IF;
  RAISE EXCEPTION 'entry % of case % does not extend its chain, which has % entries',
    NEW.n, NEW.case_id, coalesce(head_n, 0) USING ERRCODE = 'PW001';
END
