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
