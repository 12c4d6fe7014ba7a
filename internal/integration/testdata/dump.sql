-- An ordinary application's schema, to be dumped by PostgreSQL.
CREATE SCHEMA billing;
COMMENT ON SCHEMA billing IS 'Invoices and their lines';
CREATE TYPE status AS ENUM ('new', 'paid', 'shipped');
COMMENT ON TYPE status IS 'Where an order stands';
CREATE SEQUENCE billing.numbers AS integer START 1000 INCREMENT 10 CACHE 5;

CREATE TABLE users (
  id serial PRIMARY KEY,
  token uuid NOT NULL DEFAULT gen_random_uuid() UNIQUE,
  email varchar(254) NOT NULL CONSTRAINT email_has_at CHECK (email ~ '@' AND email LIKE '_%'),
  role varchar(10) NOT NULL DEFAULT 'member' CHECK (role IN ('member', 'admin')),
  country char(2) DEFAULT 'DE',
  tags text[] DEFAULT '{}',
  scores int[] DEFAULT ARRAY[]::int[],
  profile jsonb NOT NULL DEFAULT '{}',
  avatar bytea,
  wakes time DEFAULT '07:00',
  active boolean DEFAULT true,
  invited_by int REFERENCES users ON DELETE SET NULL,
  created_at timestamptz NOT NULL DEFAULT CURRENT_TIMESTAMP,
  seen_at timestamp(3) DEFAULT (now() AT TIME ZONE 'utc'),
  expires date DEFAULT CURRENT_DATE + 30
) WITH (fillfactor = 90);
COMMENT ON TABLE users IS 'Who can log in';
COMMENT ON COLUMN users.email IS 'It''s checked by a link';

CREATE TABLE orders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  user_id int NOT NULL REFERENCES users ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  status status NOT NULL DEFAULT 'new',
  history status[],
  net numeric(12,2) NOT NULL DEFAULT 0 CHECK (net BETWEEN -1 AND 1e6),
  gross numeric GENERATED ALWAYS AS (round(net * 1.19, 2)) STORED,
  weight double precision,
  term interval DEFAULT '30 days',
  raw json,
  "Order Note" text CHECK (length(trim("Order Note")) > 0)
);
CREATE TABLE billing.invoices (
  number int DEFAULT nextval('billing.numbers'), line smallint, order_id bigint, PRIMARY KEY (number, line)
);
CREATE UNLOGGED TABLE billing.drafts (number int, line smallint, FOREIGN KEY (number, line) REFERENCES billing.invoices MATCH FULL);

INSERT INTO users (email, role, tags, profile, avatar, invited_by)
SELECT 'u' || n || '@example.org', (ARRAY['member', 'admin'])[1 + n % 2], ARRAY['a b', NULL, E'"\\' || n],
  jsonb_build_object('plan', 'p' || n % 3, 'n', n), sha256(n::text::bytea), nullif(n / 2, 0)
FROM generate_series(1, 50) AS n;
INSERT INTO orders (user_id, status, history, net, weight, raw, "Order Note")
SELECT 1 + n % 50, (enum_range(NULL::status))[1 + n % 3], '{new,paid}', n * 1.25, n / 7.0, '{"a":  1}', E'tab\there\n' || n
FROM generate_series(1, 300) AS n;
INSERT INTO billing.invoices (line, order_id) SELECT 1, n FROM generate_series(290, 305) AS n;
ALTER TABLE billing.invoices ADD FOREIGN KEY (order_id) REFERENCES orders ON UPDATE RESTRICT NOT VALID;
ALTER TABLE billing.invoices ADD CHECK (order_id < 300) NOT VALID;

CREATE UNIQUE INDEX ON users (email);
CREATE INDEX ON users (lower(email));
CREATE INDEX ON users (email varchar_pattern_ops);
CREATE INDEX ON users USING gin (profile jsonb_path_ops);
CREATE INDEX ON users ((profile ->> 'plan'));
CREATE INDEX open_orders ON orders (user_id, net DESC) INCLUDE (status) WHERE status <> 'shipped';
COMMENT ON INDEX open_orders IS 'For the dashboard';
COMMENT ON CONSTRAINT email_has_at ON users IS 'Only a first test';

CREATE VIEW spending AS
SELECT u.id, u.profile ->> 'plan' AS plan, count(*) FILTER (WHERE o.status = 'paid') AS paid, coalesce(sum(o.net), 0) AS net,
  string_agg(o.id::text, ',' ORDER BY o.id DESC) AS ids, rank() OVER (PARTITION BY u.role ORDER BY sum(o.net) DESC) AS place,
  CASE u.role WHEN 'admin' THEN 'A' ELSE 'M' END AS kind, extract(year FROM u.created_at) AS year
FROM users u LEFT JOIN orders o ON o.user_id = u.id AND o.status IN ('new', 'paid')
WHERE u.email NOT ILIKE '%test%' AND u.role IN ('member', 'admin') AND u.created_at > now() - interval '1 year'
  AND EXISTS (SELECT FROM orders WHERE user_id = u.id) AND u.id NOT IN (SELECT 7)
GROUP BY u.id HAVING count(*) > 0;
CREATE VIEW invitations WITH (security_barrier) AS
WITH RECURSIVE chain AS (
  SELECT id, 0 AS depth FROM users WHERE invited_by IS NULL
  UNION ALL SELECT u.id, depth + 1 FROM users u JOIN chain ON chain.id = u.invited_by
)
SELECT DISTINCT ON (depth) depth, id, substring(email FROM 2 FOR 2) AS part, t.tag, date_trunc('day', created_at AT TIME ZONE 'UTC')::date AS day
FROM chain JOIN users USING (id) CROSS JOIN LATERAL unnest(tags[1:1]) AS t (tag) ORDER BY depth, id LIMIT 5;

ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON orders TO :reader USING (user_id = current_setting('app.user_id', true)::int) WITH CHECK (status = 'new');
GRANT USAGE ON SCHEMA billing TO :reader;
GRANT SELECT, INSERT ON orders TO :reader;
GRANT SELECT (id, email) ON users TO :reader;
GRANT ALL ON SEQUENCE users_id_seq TO :reader;
ALTER DEFAULT PRIVILEGES IN SCHEMA billing GRANT SELECT ON TABLES TO :reader;
ALTER DEFAULT PRIVILEGES IN SCHEMA billing GRANT USAGE ON SEQUENCES TO :reader;
ALTER TABLE billing.drafts OWNER TO :reader;

-- What Terrace lacks.
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.seen_at = now(); RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION touch();
COMMENT ON FUNCTION touch IS 'Notes a visit';
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TYPE pair AS (a int, b int);
CREATE MATERIALIZED VIEW totals AS SELECT sum(net) FROM orders;
CREATE TABLE log (at date, line text) PARTITION BY RANGE (at);
CREATE TABLE log_all PARTITION OF log DEFAULT;
INSERT INTO log VALUES ('2020-01-01', 'first');
CREATE STATISTICS related ON user_id, status FROM orders;
