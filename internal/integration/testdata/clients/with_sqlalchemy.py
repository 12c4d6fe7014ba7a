import pandas as pd
import sqlalchemy as sa

engine = sa.create_engine("postgresql+psycopg://")
schema = sa.inspect(engine)
assert sorted(schema.get_table_names()) == ["customers", "orders"]
assert schema.get_view_names() == ["totals"]
assert "sum(total)" in schema.get_view_definition("totals")
assert "public" in schema.get_schema_names()
assert "customers_id_seq" in schema.get_sequence_names()
assert [(e["name"], e["labels"]) for e in schema.get_enums()] == [("mood", ["sad", "calm", "glad"])]

columns = schema.get_columns("customers")
assert [c["type"].compile(engine.dialect) for c in columns] == [
    "INTEGER", "VARCHAR(40)", "mood", "UUID", "TEXT[]", "JSONB", "BYTEA", "TIME WITHOUT TIME ZONE"]
assert [c["name"] for c in columns if not c["nullable"]] == ["id", "name", "mood"]
assert [c["default"] for c in columns[:3]] == ["nextval('customers_id_seq'::regclass)", None, "'calm'::mood"]
assert [u["column_names"] for u in schema.get_unique_constraints("customers")] == [["name"]]

columns = {c["name"]: c for c in schema.get_columns("orders")}
assert columns["id"]["identity"]["start"] == 1 and columns["total"]["comment"] == "With tax"
assert schema.get_table_comment("orders") == {"text": "What was bought"}
assert schema.get_pk_constraint("orders")["constrained_columns"] == ["id"]
(key,) = schema.get_foreign_keys("orders")
assert (key["referred_table"], key["referred_columns"], key["options"]) == ("customers", ["id"], {"ondelete": "CASCADE"})
assert [(i["name"], i["column_names"], i["unique"]) for i in schema.get_indexes("orders")] == [("orders_placed", ["placed_at"], False)]
assert [c["name"] for c in schema.get_check_constraints("orders")] == ["orders_total_check"]

tables = sa.MetaData()
tables.reflect(engine, views=True)
customers, orders = tables.tables["customers"], tables.tables["orders"]
with engine.begin() as conn:
    pro = sa.select(sa.func.count()).select_from(orders.join(customers)).where(customers.c.profile["plan"].astext == "pro")
    assert conn.scalar(pro) == 50
    added = conn.execute(customers.insert().returning(customers.c.id, sort_by_parameter_order=True), [{"name": "cy"}, {"name": "di"}])
    assert added.scalars().all() == [3, 4]

frame = pd.DataFrame({
    "n": range(3000),
    "share": [n / 8 if n % 7 else None for n in range(3000)],
    "label": [f"row {n}" for n in range(3000)],
    "even": [n % 2 == 0 for n in range(3000)],
    "at": pd.date_range("2026-03-28", periods=3000, freq="h", tz="UTC"),
})
frame.to_sql("frame", engine, index=False)
frame.head(1000).to_sql("frame", engine, index=False, if_exists="replace")
frame.tail(2000).to_sql("frame", engine, index=False, if_exists="append", method="multi", chunksize=500)
for read in (pd.read_sql("SELECT * FROM frame ORDER BY n", engine), pd.read_sql("frame", engine).sort_values("n", ignore_index=True)):
    pd.testing.assert_frame_equal(read, frame, check_dtype=False)
