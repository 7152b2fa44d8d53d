-- Everything that a plan depends on, as one JSON value. It reads only the catalog.
-- $1 is the schema, $2 the owner and $3 the daemon's role.
WITH ns AS (SELECT * FROM pg_namespace WHERE nspname = $1),
rel AS (SELECT c.* FROM pg_class c JOIN ns ON c.relnamespace = ns.oid WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S')),
fn AS (SELECT p.* FROM pg_proc p JOIN ns ON p.pronamespace = ns.oid WHERE p.prokind = 'f'),
objects AS (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = 'storage' AND c.relname = 'objects'),
acl AS (
  SELECT 'schema' AS class, oid, NULL::name AS col, coalesce(nspacl, acldefault('n', nspowner)) AS items FROM ns
  UNION ALL SELECT 'rel', oid, NULL, coalesce(relacl, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner)) FROM rel
  UNION ALL SELECT 'rel', attrelid, attname, attacl FROM pg_attribute JOIN rel ON rel.oid = attrelid WHERE attacl IS NOT NULL AND NOT attisdropped
  UNION ALL SELECT 'fn', oid, NULL, coalesce(proacl, acldefault('f', proowner)) FROM fn
),
grants AS (
  SELECT class, oid, json_agg(json_build_object(
    'to', CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
    'privilege', privilege_type, 'column', col, 'grantable', is_grantable)) AS list
  FROM acl, aclexplode(items) GROUP BY class, oid
)
SELECT json_build_object(
  'admin', quote_ident(current_user),
  'database', current_database(),
  'identity', {identity},
  'version', current_setting('server_version_num')::int,
  'canCreateRoles', (SELECT rolcreaterole OR rolsuper FROM pg_roles WHERE rolname = current_user),
  'storage', EXISTS (SELECT FROM objects),
  'roles', (SELECT json_agg(json_build_object(
      'name', quote_ident(rolname), 'login', rolcanlogin, 'barred', rolconnlimit = 0,
      'expires', coalesce(rolvaliduntil <> 'infinity', false), 'held', pg_has_role(oid, 'USAGE'),
      'trusted', rolsuper OR rolname = current_user OR oid = (SELECT datdba FROM pg_database WHERE datname = current_database()),
      'powers', array_remove(ARRAY[
        CASE WHEN rolsuper THEN 'SUPERUSER' END, CASE WHEN rolcreatedb THEN 'CREATEDB' END,
        CASE WHEN rolcreaterole THEN 'CREATEROLE' END, CASE WHEN rolreplication THEN 'REPLICATION' END,
        CASE WHEN rolbypassrls THEN 'BYPASSRLS' END], NULL))) FROM pg_roles),
  'memberships', (SELECT json_agg(json_build_object(
      'role', roleid::regrole::text, 'member', member::regrole::text, 'grantor', grantor::regrole::text) ORDER BY roleid, member)
    FROM pg_auth_members WHERE pg_get_userbyid(roleid) IN ($2, $3) OR pg_get_userbyid(member) IN ($2, $3)),
  'schema', (SELECT json_build_object('name', nspname, 'owner', nspowner::regrole::text,
      'grants', (SELECT list FROM grants WHERE class = 'schema')) FROM ns),
  'relations', (SELECT json_agg(json_build_object(
      'name', quote_ident(relname), 'kind', relkind, 'owner', relowner::regrole::text,
      'secured', relrowsecurity, 'forced', relforcerowsecurity,
      'of', (SELECT refobjid::regclass::text FROM pg_depend WHERE relkind = 'S' AND classid = 'pg_class'::regclass AND objid = rel.oid
        AND refclassid = 'pg_class'::regclass LIMIT 1),
      'rules', (SELECT json_agg(quote_ident(rulename)) FROM pg_rewrite WHERE ev_class = rel.oid),
      'grants', (SELECT list FROM grants WHERE class = 'rel' AND grants.oid = rel.oid)) ORDER BY relkind DESC, relname) FROM rel),
  'functions', (SELECT json_agg(json_build_object(
      'name', quote_ident(proname) || '(' || oidvectortypes(proargtypes) || ')', 'owner', proowner::regrole::text,
      'body', prosrc, 'definer', prosecdef, 'config', proconfig, 'volatility', provolatile, 'strict', proisstrict,
      'grants', (SELECT list FROM grants WHERE class = 'fn' AND grants.oid = fn.oid)) ORDER BY proname) FROM fn),
  'triggers', (SELECT json_agg(json_build_object(
      'table', tgrelid::regclass::text, 'name', quote_ident(tgname), 'enabled', tgenabled, 'type', tgtype,
      'function', tgfoid::regprocedure::text, 'narrowed', tgqual IS NOT NULL OR tgattr::text <> '' OR tgconstraint <> 0) ORDER BY tgname)
    FROM pg_trigger WHERE NOT tgisinternal AND tgrelid IN (SELECT oid FROM rel UNION SELECT oid FROM objects)),
  'policies', (SELECT json_agg(json_build_object(
      'table', quote_ident(schemaname) || '.' || quote_ident(tablename), 'name', quote_ident(policyname), 'command', cmd,
      'permissive', permissive = 'PERMISSIVE', 'roles', roles, 'using', qual, 'check', with_check) ORDER BY policyname)
    FROM pg_policies WHERE schemaname = $1 OR (schemaname, tablename) = ('storage', 'objects')),
  'columns', (SELECT json_agg(json_build_object('name', attname, 'type', atttypid::regtype::text, 'used', {used}))
    FROM pg_attribute a JOIN rel ON rel.oid = attrelid WHERE relname = 'records' AND attnum > 0 AND NOT attisdropped)
)::text
