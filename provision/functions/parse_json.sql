BEGIN
  -- Postgres cannot hold a zero byte, so it is read as U+FFFD. Escaped
  -- backslashes are respelled first, lest their second half start an escape.
  RETURN replace(replace(source, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd')::jsonb;
EXCEPTION WHEN data_exception THEN
  RETURN NULL;
END
