SELECT pg_advisory_lock(1), pg_try_advisory_lock(1), pg_advisory_lock_shared(0, 1);
--> pg_advisory_lock oid:2278 | pg_try_advisory_lock bool | pg_advisory_lock_shared oid:2278
--> "" | t | ""
SELECT pg_advisory_unlock(1) AS a, pg_advisory_unlock(1) AS b, pg_advisory_unlock(1) AS c;
--> a bool | b bool | c bool
--> t | t | f
SELECT pg_advisory_unlock(0, 1) AS a, pg_advisory_unlock_shared(1) AS b, pg_advisory_unlock_shared(0, 1) AS c;
--> a bool | b bool | c bool
--> f | f | t
SELECT pg_try_advisory_lock(NULL);
--> pg_try_advisory_lock bool
--> NULL
BEGIN;
--> BEGIN
SELECT pg_advisory_xact_lock(2), pg_advisory_lock(3);
--> pg_advisory_xact_lock oid:2278 | pg_advisory_lock oid:2278
--> "" | ""
SELECT pg_advisory_unlock(2);
--> pg_advisory_unlock bool
--> f
ROLLBACK;
--> ROLLBACK
SELECT pg_advisory_unlock(3);
--> pg_advisory_unlock bool
--> t
SELECT count(*) FROM generate_series(1, 3000) n WHERE pg_try_advisory_lock(n);
--> count int8
--> 3000
SELECT pg_advisory_unlock_all();
--> pg_advisory_unlock_all oid:2278
--> ""
SELECT pg_advisory_unlock(7);
--> pg_advisory_unlock bool
--> f
SELECT pg_advisory_lock(4);
--> pg_advisory_lock oid:2278
--> ""
DISCARD ALL;
--> DISCARD ALL
SELECT pg_advisory_unlock(4);
--> pg_advisory_unlock bool
--> f
