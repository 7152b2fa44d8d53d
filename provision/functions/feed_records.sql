BEGIN
  -- Provisioning reports a dropped table. Cases go on meanwhile.
  IF to_regclass('{schema}.records') IS NULL THEN
    RETURN NULL;
  END IF;
  IF TG_OP <> 'INSERT' THEN
    DELETE FROM {schema}.records WHERE id = OLD.key;
  END IF;
  IF TG_OP <> 'DELETE' THEN
    PERFORM {schema}.put_record(NEW.key, NEW.data);
  END IF;
  RETURN NULL;
END
