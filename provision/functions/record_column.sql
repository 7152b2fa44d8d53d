BEGIN
  -- No field starts with an underscore, so this cannot take another's name.
  RETURN CASE WHEN field = ANY ('{{reserved}}'::text[]) THEN '_' || field ELSE field END;
END
