DECLARE
  rec jsonb := {schema}.parse_json(source);
  cells jsonb;
  rest jsonb;
BEGIN
  -- A column added between reading the catalog and inserting would miss this row.
  LOCK TABLE {schema}.records IN ROW EXCLUSIVE MODE;
  BEGIN
    SELECT jsonb_object_agg(a.attname, v.value) FILTER (WHERE a.attname IS NOT NULL),
           jsonb_object_agg(v.key, v.value) FILTER (WHERE a.attname IS NULL)
      INTO cells, rest
      FROM jsonb_each_text(nullif(rec->'values', 'null')) v
      LEFT JOIN pg_attribute a ON a.attrelid = '{schema}.records'::regclass AND NOT a.attisdropped
        AND a.attname::text = {schema}.record_column(v.key) AND {schema}.record_fits(v.value, a.atttypid)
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
    'INSERT INTO {schema}.records (%1$s) SELECT %1$s FROM jsonb_populate_record(NULL::{schema}.records, $1) ON CONFLICT (id) DO NOTHING',
    (SELECT string_agg(quote_ident(k), ', ') FROM jsonb_object_keys(cells) k)) USING cells;
END
