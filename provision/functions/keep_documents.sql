BEGIN
  -- Storage answers insufficient_privilege with 403 and this message.
  IF TG_OP = 'TRUNCATE' THEN
    RAISE insufficient_privilege USING MESSAGE = 'bucket {documents} is write-once';
  END IF;
  -- The table holds every bucket of the project. The test is here, not in a WHEN
  -- clause, which would stop Storage's own migrations from altering the column.
  IF OLD.bucket_id IS DISTINCT FROM '{documents}' THEN
    RETURN CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
  END IF;
  IF TG_OP = 'UPDATE' THEN
    IF (NEW.bucket_id, NEW.name, NEW.version) IS NOT DISTINCT FROM (OLD.bucket_id, OLD.name, OLD.version) THEN
      RETURN NEW;
    END IF;
  ELSIF EXISTS (SELECT FROM {schema}.erasures e WHERE e.name = OLD.name) THEN
    RETURN OLD;
  END IF;
  RAISE insufficient_privilege USING MESSAGE = format('object %s is write-once', OLD.name);
END
