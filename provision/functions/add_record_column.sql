DECLARE
  tab regclass := to_regclass('{schema}.records');
  want regtype := '{kinds}'::jsonb->>kind;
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
  LOCK TABLE {schema}.records IN SHARE UPDATE EXCLUSIVE MODE;
  col := {schema}.record_column(name);
  SELECT a.atttypid, {used} INTO have, used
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
    UPDATE {schema}.records r SET %1$I = i.value::%2$s, other_values = nullif(r.other_values - $1, '{}')
    FROM (SELECT key, {schema}.parse_json(data)->'values'->>$1 AS value FROM {schema}.issued_items OFFSET 0) i
    WHERE i.key = r.id AND r.%1$I IS NULL AND i.value <> '' AND {schema}.record_fits(i.value, $2)
  $fill$, col, want) USING name, want::oid;
END
