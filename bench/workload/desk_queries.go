package workload

import "slices"

// deskQueries each order their rows fully, so that answers can be compared.
func deskQueries() []query {
	queries := slices.Concat(deskFunctions, deskAnalyses, deskRelations)
	for i := range queries {
		queries[i].number = i + 1
	}
	return queries
}

// deskFunctions are mostly about text, numbers, dates, JSON and arrays.
var deskFunctions = []query{
	// Who writes in, by the domain of their address?
	{sql: `SELECT lower(split_part(requester, '@', 2)) AS domain, count(*) AS n, avg(length(body)), max(upper(left(subject, 12)))
		FROM tickets GROUP BY 1 ORDER BY n DESC, domain LIMIT 20`},
	// What do they complain of?
	{sql: `SELECT channel, count(*) FILTER (WHERE body LIKE '%refund%'), count(*) FILTER (WHERE body ILIKE '%timeout%'),
		count(*) FILTER (WHERE lower(body) LIKE '%urgent%'), count(*) FILTER (WHERE position('charged twice' IN body) > 0)
		FROM tickets GROUP BY channel ORDER BY channel`},
	// Subjects, tidied.
	{sql: `SELECT rpad(split_part(trim(replace(replace(subject, 'Re:', ''), 'Fwd:', '')), ' ', 1), 10, '.') || '/' || channel AS topic, count(*),
		min(concat_ws(' ', substr(requester, 1, 8), reverse(right(subject, 4)))), max(md5(requester)) FROM tickets GROUP BY 1 ORDER BY 1`},
	// The error codes that are quoted most.
	{sql: `SELECT substring(body FROM 'ERR-([0-9]+)') AS code, count(*) AS n FROM tickets WHERE body ~ 'ERR-[0-9]{4}' GROUP BY 1 ORDER BY n DESC, code LIMIT 20`,
		forDuckDB: []string{`substring(body FROM 'ERR-([0-9]+)')`, `regexp_extract(body, 'ERR-([0-9]+)', 1)`, `body ~ 'ERR-[0-9]{4}'`, `regexp_matches(body, 'ERR-[0-9]{4}')`}},
	// How much would hiding telephone numbers change?
	{sql: `SELECT status, sum(length(body) - length(regexp_replace(body, '\d{3}-\d{4}', '#', 'g'))),
		count(*) FILTER (WHERE subject ~* '^ *(re|fwd):'), max(regexp_replace(requester, '^([a-z])[^@]*@(.*)$', '\1***@\2'))
		FROM tickets GROUP BY status ORDER BY status`,
		forDuckDB: []string{`subject ~* '^ *(re|fwd):'`, `regexp_matches(subject, '^ *(re|fwd):', 'i')`}},
	// How far are the requesters from the London office?
	{sql: `SELECT floor(km / 2000)::int AS band, count(*), avg(km) FROM (SELECT 12742 * asin(sqrt(power(sin(radians(latitude - 51.5) / 2), 2)
		+ cos(radians(51.5)) * cos(radians(latitude)) * power(sin(radians(longitude + 0.12) / 2), 2))) AS km FROM tickets) d GROUP BY 1 ORDER BY 1`},
	// Geometric means, and a score that fades.
	{sql: `SELECT priority, exp(avg(ln(extract(epoch FROM worked)::float8))), avg(1 / (1 + exp(-3 * sentiment))), sum(round(refund * 1.19, 2)),
		sum(abs(sentiment) * power(0.99::float8, (date '2026-01-01' - opened_at::date)::float8)) FROM tickets GROUP BY priority ORDER BY priority`},
	// A month's figures, as a report labels them.
	{sql: `SELECT to_char(opened_at, 'YYYY-MM') AS month, to_char(closed_at, 'Dy') AS closed, count(*), max(to_char(closed_at, 'DD Mon YYYY HH24:MI'))
		FROM tickets GROUP BY 1, 2 ORDER BY 1, 2`,
		forDuckDB: []string{"to_char", "strftime", "YYYY-MM", "%Y-%m", "Dy", "%a", "DD Mon YYYY HH24:MI", "%d %b %Y %H:%M"}},
	// When is the desk busy, and how long does it then take?
	{sql: `SELECT extract(isodow FROM opened_at) AS weekday, extract(hour FROM opened_at) AS hour, count(*), avg(extract(epoch FROM closed_at - opened_at)),
		count(*) FILTER (WHERE closed_at > date_trunc('day', opened_at) + interval '2 days'), extract(epoch FROM max(worked))
		FROM tickets GROUP BY 1, 2 ORDER BY 1, 2`},
	// Clients, from the tickets' details.
	{sql: `SELECT details->'client'->>'os' AS os, coalesce(details->>'browser', 'none') AS browser, count(*), avg((details->>'replies')::int),
		sum(jsonb_array_length(details->'attachments')) FROM tickets GROUP BY 1, 2 ORDER BY 1, 2`,
		forDuckDB: []string{"jsonb_array_length", "json_array_length"}},
	// Attachments from phones, and the size of a feed of their tickets.
	{sql: `SELECT channel, count(*), sum(size::int), max(length(jsonb_build_object('id', id, 'from', requester)->>'from'))
		FROM tickets, jsonb_array_elements_text(details->'attachments') AS a (size) WHERE details @> '{"client": {"os": "ios"}}' GROUP BY 1 ORDER BY 1`,
		forDuckDB: []string{"jsonb_build_object", "json_object", "jsonb_array_elements_text(details->'attachments')", "unnest(details->>'$.attachments[*]')",
			`details @> '{"client": {"os": "ios"}}'`, `(details->>'$.client.os') = 'ios'`}},
	// Tags.
	{sql: `SELECT tag, count(*) AS n, avg(rating) FROM tickets, unnest(tags) AS t (tag) GROUP BY tag ORDER BY n DESC, tag`},
	{sql: `SELECT tags[1] AS main, cardinality(tags) AS n, count(*), count(*) FILTER (WHERE 'urgent' = ANY (tags)), max(array_to_string(tags, '+'))
		FROM tickets WHERE tags && ARRAY['billing', 'refund', 'vip'] GROUP BY 1, 2 ORDER BY 1, 2`, forDuckDB: []string{"cardinality", "len"}},
	// Do the references of charges match their rows?
	{sql: `SELECT CASE WHEN amount = 0 THEN 'void' WHEN amount < 50 THEN 'small' WHEN amount < 1000 THEN 'medium' ELSE 'large' END AS size, count(*),
		sum(CASE WHEN split_part(reference, '-', 3)::bigint = id AND substr(reference, 5, 4)::int = extract(year FROM charged_on) THEN 1 ELSE 0 END),
		max(amount::text), min(charged_on::text || ':' || account::text), avg(greatest(amount::float8, 10) / nullif(account % 7, 0)) FROM charges GROUP BY 1 ORDER BY 1`},
}

// deskAnalyses are mostly about aggregates, windows and sorts.
var deskAnalyses = []query{
	// Does mood foretell the rating?
	{sql: `SELECT channel, stddev(sentiment), var_pop(refund), corr(rating, sentiment), regr_slope(rating, latitude), bool_and(priority > 0)::int, bit_or(rating)
		FROM tickets GROUP BY channel ORDER BY channel`},
	// Times to close.
	{sql: `SELECT priority, percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(epoch FROM closed_at - opened_at)::float8),
		percentile_disc(0.95) WITHIN GROUP (ORDER BY refund), mode() WITHIN GROUP (ORDER BY channel) FROM tickets GROUP BY priority ORDER BY priority`},
	// The commonest histories of accounts this quarter.
	{sql: `SELECT history, count(*) AS n, min(latest) FROM (SELECT string_agg(channel, '>' ORDER BY id) AS history, (array_agg(subject ORDER BY id DESC))[1] AS latest
		FROM tickets WHERE opened_at >= '2025-10-01' GROUP BY account) h GROUP BY history ORDER BY n DESC, history LIMIT 20`},
	// Charges far above an account's moving average.
	{sql: `SELECT currency, count(*) FILTER (WHERE amount > 3 * usual + 0.001), avg(usual) FROM (SELECT currency, amount,
		avg(amount) OVER (PARTITION BY account ORDER BY id ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) AS usual FROM charges) c GROUP BY 1 ORDER BY 1`},
	// Requesters who come back within a day, and their refunds so far.
	{sql: `SELECT channel, count(*) FILTER (WHERE opened_at - previous < interval '1 day'), max(refunded) FROM (SELECT channel, opened_at,
		lag(opened_at) OVER w AS previous, sum(refund) OVER w AS refunded FROM tickets WINDOW w AS (PARTITION BY requester ORDER BY id)) t GROUP BY 1 ORDER BY 1`},
	// Deciles of refunds, and each one's share of its channel.
	{sql: `SELECT channel, decile, min(refund), max(place), sum(refund::float8 / total::float8) FROM (SELECT channel, refund, sum(refund) OVER (PARTITION BY channel) AS total,
		ntile(10) OVER (PARTITION BY channel ORDER BY refund) AS decile, dense_rank() OVER (PARTITION BY channel ORDER BY refund) AS place
		FROM tickets WHERE refund IS NOT NULL) r GROUP BY 1, 2 ORDER BY 1, 2`},
	// Subtotals.
	{sql: `SELECT a.plan, t.channel, t.priority, grouping(a.plan, t.channel, t.priority) AS level, count(*), sum(t.refund), count(DISTINCT t.agent)
		FROM tickets t JOIN accounts a ON a.id = t.account GROUP BY CUBE (a.plan, t.channel, t.priority) ORDER BY level, 1, 2, 3`},
	// The state of each requester's latest ticket.
	{sql: `SELECT status, count(*), avg(rating) FROM (SELECT DISTINCT ON (requester) status, rating FROM tickets ORDER BY requester, opened_at DESC, id) l
		GROUP BY status ORDER BY status`},
	// A page from the middle of a sorted list, and an export.
	{sql: `SELECT id, requester, subject FROM tickets ORDER BY requester, sentiment DESC NULLS LAST, id LIMIT 50 OFFSET (SELECT count(*) / 2 FROM tickets)`},
	{sql: `SELECT id, opened_at, requester, subject, refund FROM tickets WHERE status = 'on hold' ORDER BY priority NULLS LAST, subject, id`},
}

// deskRelations are mostly about set operations, joins and subqueries.
var deskRelations = []query{
	// Who wrote in both years, who only in the first, and who at all?
	{sql: `WITH earlier AS (SELECT requester FROM tickets WHERE opened_at < '2025-01-01'), later AS (SELECT requester FROM tickets WHERE opened_at >= '2025-01-01')
		SELECT 'both' AS years, count(*) FROM (SELECT * FROM earlier INTERSECT SELECT * FROM later) b
		UNION ALL SELECT 'first', count(*) FROM (SELECT * FROM earlier EXCEPT SELECT * FROM later) f
		UNION ALL SELECT 'either', count(*) FROM (SELECT * FROM earlier UNION SELECT * FROM later) e ORDER BY years`},
	// Revenue at each week's rate, against refunds, by country.
	{sql: `SELECT a.country, count(*), sum(paid), sum(refunded), count(*) FILTER (WHERE paid IS NULL) FROM
		(SELECT account, sum(amount * rate) AS paid FROM charges c JOIN rates r ON r.currency = c.currency AND c.charged_on >= r.valid_from AND c.charged_on < r.valid_to GROUP BY 1) p
		FULL JOIN (SELECT account, sum(refund) AS refunded FROM tickets GROUP BY 1) t USING (account) RIGHT JOIN accounts a ON a.id = account GROUP BY 1 ORDER BY 1`},
	// Accounts at risk: unhappy, with no recent charge, and no large one.
	{sql: `SELECT plan, count(*), sum(monthly_fee) FROM accounts a WHERE EXISTS (SELECT 1 FROM tickets t WHERE t.account = a.id AND t.rating = 1)
		AND NOT EXISTS (SELECT 1 FROM charges c WHERE c.account = a.id AND c.charged_on >= '2025-12-01')
		AND a.id NOT IN (SELECT account FROM charges WHERE amount > 4000) AND a.seats > (SELECT avg(seats) / 2 FROM accounts o WHERE o.plan = a.plan)
		AND (a.country IN (SELECT country FROM accounts WHERE seats > 2000) OR a.seats >= ALL (SELECT rating FROM tickets WHERE rating IS NOT NULL))
		GROUP BY plan ORDER BY plan`},
	// Follow-ups: another ticket of the same requester within two days, by the first one's team, for every channel.
	{sql: `SELECT g.team, c.channel, count(f.id) FROM (SELECT DISTINCT team FROM agents) g CROSS JOIN (SELECT DISTINCT channel FROM tickets) c
		LEFT JOIN (SELECT a.team, t.channel, n.id FROM tickets t JOIN agents a ON a.id = t.agent JOIN tickets n ON n.requester = t.requester
		AND n.opened_at > t.opened_at AND n.opened_at <= t.opened_at + interval '2 days' WHERE t.rating <= 2) f ON f.team = g.team AND f.channel = c.channel
		GROUP BY 1, 2 ORDER BY 1, 2`},
	// The three largest charges of each account with single sign-on.
	{sql: `SELECT a.plan, count(*), sum(top.amount) FROM accounts a LEFT JOIN LATERAL (SELECT amount FROM charges c WHERE c.account = a.id ORDER BY amount DESC LIMIT 3) top ON true
		WHERE (a.settings->>'sso')::boolean GROUP BY 1 ORDER BY 1`},
	// The tickets and labor cost of everyone under each manager.
	{sql: `WITH RECURSIVE reports (boss, agent, depth) AS (SELECT id, id, 0 FROM agents UNION ALL SELECT r.boss, a.id, r.depth + 1 FROM reports r JOIN agents a ON a.manager = r.agent)
		SELECT r.boss, max(r.depth), count(*) AS n, sum(extract(epoch FROM t.worked)::float8 / 3600 * a.hourly::float8)
		FROM reports r JOIN agents a ON a.id = r.agent JOIN tickets t ON t.agent = r.agent GROUP BY 1 ORDER BY n DESC, 1 LIMIT 20`},
}
