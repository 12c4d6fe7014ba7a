const assert = require('node:assert/strict');
const { Pool } = require('pg');

async function main() {
  const pool = new Pool({ max: 4 });
  const one = async (text, values) => (await pool.query(text, values)).rows[0];

  assert.deepEqual(await one('SELECT * FROM customers WHERE name = $1', ['ada']), {
    id: 1, name: 'ada', mood: 'glad', token: 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', tags: ['new', 'big spender'],
    profile: { plan: 'pro', seats: 3 }, photo: Buffer.from([0, 255]), wakes: '06:30:00',
  });
  const sent = ["o'neil", ['a,b', null], { deep: [1, null] }, Buffer.from([1, 0, 2])];
  const stored = await one('INSERT INTO customers (name, tags, profile, photo) VALUES ($1, $2, $3, $4) RETURNING name, tags, profile, photo', sent);
  assert.deepEqual(Object.values(stored), sent);
  assert.deepEqual(await one('SELECT count(*)::int AS n, max(placed_at) AS last FROM orders WHERE id = ANY($1)', [[1, 2, 999]]),
    { n: 2, last: new Date('2026-01-01T02:00:00Z') });

  const named = (id) => pool.query({ name: 'total', text: 'SELECT total FROM orders WHERE id = $1', values: [id] });
  const totals = await Promise.all([2, 4, 6, 8, 10, 12].map(named));
  assert.deepEqual(totals.map((result) => result.rows[0].total), ['3.00', '6.00', '9.00', '12.00', '15.00', '18.00']);

  const client = await pool.connect();
  await client.query('BEGIN');
  assert.equal((await client.query('DELETE FROM orders')).rowCount, 100);
  await assert.rejects(client.query('INSERT INTO orders (customer) VALUES (99)'), { code: '23503', constraint: 'orders_customer_fkey', table: 'orders' });
  await client.query('ROLLBACK');
  const results = await client.query('SELECT 1 AS a; SELECT count(*) FROM orders');
  assert.deepEqual(results.map((result) => result.rows), [[{ a: 1 }], [{ count: '100' }]]);
  client.release();
  await pool.end();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
