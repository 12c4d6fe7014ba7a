CREATE TABLE orders (
  tenant int, id bigint, placed_at timestamptz NOT NULL, status text, total numeric(12,2),
  PRIMARY KEY (tenant, id)
) WITH (sort_key = 'tenant, placed_at', upsert = true);
