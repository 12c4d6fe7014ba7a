-- All that an action can change, with no oid. The tables of shop have their rows read apart.
SELECT relname::text, concat_ws(' ', relnamespace::regnamespace, relowner, relacl, reloptions, relnatts, relrowsecurity, relforcerowsecurity)
  FROM pg_class WHERE relnamespace <> 11 AND relpersistence <> 't' AND relnamespace NOT IN ('terrace'::regnamespace, 'information_schema'::regnamespace)
UNION ALL SELECT nspname, concat_ws(' ', nspowner, nspacl) FROM pg_namespace WHERE nspname NOT LIKE 'pg\_%'
UNION ALL SELECT policyname, concat_ws(' ', roles, qual) FROM pg_policies
UNION ALL SELECT viewname, definition FROM pg_views WHERE schemaname = 'shop'
UNION ALL SELECT sequencename, increment_by::text FROM pg_sequences
UNION ALL SELECT enumlabel, '' FROM pg_enum
UNION ALL SELECT description, '' FROM pg_description
UNION ALL SELECT 'defaults', defaclacl::text FROM pg_default_acl
UNION ALL SELECT rolname, concat_ws(' ', rolsuper, rolcreatedb, rolcanlogin, rolbypassrls, rolconnlimit) FROM pg_roles
UNION ALL SELECT 'members', count(*)::text FROM pg_auth_members
UNION ALL SELECT 'settings', setconfig::text FROM pg_db_role_setting
UNION ALL SELECT datname, concat_ws(' ', datdba, datacl, datconnlimit) FROM pg_database
UNION ALL SELECT 'quota', concat_ws(' ', level, database, name, max_qps) FROM terrace.quotas
UNION ALL SELECT name, concat_ws(' ', owner, publications) FROM terrace.subscriptions
UNION ALL SELECT 'views', current_setting('enable_views')
ORDER BY 1, 2
