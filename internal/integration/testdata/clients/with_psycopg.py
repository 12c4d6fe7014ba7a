import datetime as dt
import decimal
import uuid

import psycopg
from psycopg.types.enum import EnumInfo
from psycopg.types.json import Jsonb

with psycopg.connect() as conn:
    values = (uuid.uuid4(), ["x", None, 'q"'], b"\x00\x01", dt.time(23, 59, 1, 500))
    for binary in (False, True):
        cur = conn.cursor(binary=binary)
        cur.execute(
            "INSERT INTO customers (name, token, tags, photo, wakes, profile) VALUES (%s, %s, %s, %s, %s, %s)"
            " RETURNING token, tags, photo, wakes, profile",
            (str(binary), *values, Jsonb({"k": [1.5]})),
        )
        assert cur.fetchone() == (*values, {"k": [1.5]})
        plain = (2**40, 1.25, decimal.Decimal("-0.010"), dt.date(2024, 2, 29), dt.timedelta(days=1, seconds=2), [[1, 2], [3, 4]])
        assert cur.execute("SELECT %s, %s, %s, %s, %s, %s", plain).fetchone() == plain
    assert EnumInfo.fetch(conn, "mood").labels == ["sad", "calm", "glad"]

    # Past its threshold psycopg prepares a statement, and executemany uses a pipeline.
    for n in range(1, 11):
        assert conn.execute("SELECT total FROM orders WHERE id = %s", (n,)).fetchone() == (n * decimal.Decimal("1.5"),)
    conn.cursor().executemany("INSERT INTO orders (customer, total) VALUES (1, %s)", [(n,) for n in range(50)])

    try:
        with conn.transaction():
            conn.execute("INSERT INTO customers (name) VALUES ('ada')")
        raise AssertionError("a duplicate was taken")
    except psycopg.errors.UniqueViolation as error:
        assert error.diag.constraint_name == "customers_name_key"

    with conn.cursor("pages") as cur:
        cur.itersize = 40
        cur.execute("SELECT id FROM orders WHERE id > %s ORDER BY id", (10,))
        assert cur.fetchmany(2) == [(11,), (12,)]
        cur.scroll(3)
        assert [row[0] for row in cur] == list(range(16, 151))

    with conn.cursor().copy("COPY customers (name, tags) FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["varchar", "text[]"])
        copy.write_row(("cy", ["a", "b"]))
    with conn.cursor().copy("COPY (SELECT name, tags FROM customers WHERE name = 'cy') TO STDOUT (FORMAT binary)") as copy:
        copy.set_types(["varchar", "text[]"])
        assert list(copy.rows()) == [("cy", ["a", "b"])]
