BEGIN
  PERFORM FROM {schema}.ledger l WHERE l.case_id = NEW.case_id AND l.n = NEW.n
    AND {schema}.parse_json(convert_from(l.line, 'UTF8'))->>'kind' = 'erased';
  IF NOT FOUND THEN
    RAISE EXCEPTION 'entry % of case % is not a recorded erasure', NEW.n, NEW.case_id
      USING ERRCODE = 'PW003';
  END IF;
  RETURN NEW;
END
