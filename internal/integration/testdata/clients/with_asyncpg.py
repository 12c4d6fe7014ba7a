import asyncio
import datetime as dt
import uuid

import asyncpg


async def main():
    # The pool resets each connection that comes back to it.
    async with asyncpg.create_pool(min_size=1, max_size=3) as pool:
        totals = await asyncio.gather(*(pool.fetchval("SELECT total FROM orders WHERE id = $1", n) for n in range(2, 22, 2)))
        assert totals == list(range(3, 33, 3))

        # It asks the catalog about each array and enum that it meets.
        row = await pool.fetchrow("SELECT mood, token, tags, photo, wakes, ARRAY[mood] FROM customers WHERE mood = ANY($1)", ["glad"])
        assert tuple(row) == ("glad", uuid.UUID("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"), ["new", "big spender"], b"\x00\xff", dt.time(6, 30), ["glad"])
        assert await pool.fetchval("SELECT $1::timestamp[]", [dt.datetime(2026, 5, 1)]) == [dt.datetime(2026, 5, 1)]

        async with pool.acquire() as conn:
            assert await conn.fetchval("SELECT pg_try_advisory_lock(7)")
            assert not await pool.fetchval("SELECT pg_try_advisory_lock(7)")
            async with conn.transaction():
                assert [r["id"] async for r in conn.cursor("SELECT id FROM orders ORDER BY id", prefetch=7)] == list(range(1, 101))
            await conn.executemany("INSERT INTO orders (customer, total) VALUES ($1, $2)", [(1, 5), (2, 6)])
            assert await conn.copy_records_to_table("orders", records=[(1, 7)] * 8, columns=["customer", "total"]) == "COPY 8"
            try:
                await conn.execute("SELECT pg_sleep(600)", timeout=0.05)
                raise AssertionError("no timeout")
            except TimeoutError:
                assert await conn.fetchval("SELECT count(*) FROM orders") == 110
        assert await pool.fetchval("SELECT pg_try_advisory_lock(7)")


asyncio.run(main())
