-- What belongs to no one schema. Each line is a transaction.
CREATE ROLE guests
GRANT guests TO nobody, stranger, reader, heir, peeker, inserter, updater, clerk, editor, deleter, truncater, referrer, maintainer, viewer, counter, builder, planner, camper, founder, recruiter, bypasser, owner
GRANT reader TO heir
CREATE ROLE staff
GRANT staff TO recruiter WITH ADMIN OPTION
ALTER ROLE founder CREATEDB
ALTER ROLE recruiter CREATEROLE
ALTER ROLE bypasser BYPASSRLS
ALTER ROLE reader SET terrace.tenant = '1'
ALTER DATABASE main OWNER TO landlord
REVOKE TEMPORARY ON DATABASE main FROM PUBLIC
GRANT CONNECT ON DATABASE main TO guests
GRANT CREATE ON DATABASE main TO planner
GRANT TEMPORARY ON DATABASE main TO camper
CREATE DATABASE annex OWNER landlord
CREATE SUBSCRIPTION feed CONNECTION 'postgres://feed@{address}/main' PUBLICATION news WITH (connect = false, slot_name = NONE)
ALTER SUBSCRIPTION feed OWNER TO owner
