package workload

// eventQueries each order their rows fully, so that answers can be compared.
var eventQueries = []string{
	// Counts and sums.
	`SELECT count(*) FROM web_events WHERE campaign <> 0`,
	`SELECT count(*), sum(bytes), avg(load_ms), avg(width) FROM web_events`,
	`SELECT min(happened_at), max(happened_at), max(load_ms) FROM web_events WHERE status = 404`,
	`SELECT campaign, count(*) AS n FROM web_events WHERE campaign <> 0 GROUP BY campaign ORDER BY n DESC, campaign`,
	`SELECT device, browser, count(*) AS n, avg(load_ms), sum(is_new) FROM web_events GROUP BY device, browser ORDER BY device, browser`,

	// Distinct counts.
	`SELECT count(DISTINCT visitor) FROM web_events`,
	`SELECT count(DISTINCT phrase) FROM web_events`,
	`SELECT count(DISTINCT url) FROM web_events`,
	`SELECT region, count(DISTINCT visitor) AS n FROM web_events GROUP BY region ORDER BY n DESC, region LIMIT 10`,
	`SELECT site, count(*) AS n, sum(bytes), avg(scrolled), count(DISTINCT visit) FROM web_events GROUP BY site ORDER BY n DESC, site LIMIT 10`,
	`SELECT phrase, count(DISTINCT visitor) AS n FROM web_events WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10`,

	// Many groups.
	`SELECT visitor, count(*) AS n FROM web_events GROUP BY visitor ORDER BY n DESC, visitor LIMIT 10`,
	`SELECT visitor, phrase, count(*) AS n FROM web_events GROUP BY visitor, phrase ORDER BY n DESC, visitor, phrase LIMIT 10`,
	`SELECT visit, address, count(*) AS n, sum(is_refresh), avg(width) FROM web_events GROUP BY visit, address ORDER BY n DESC, visit, address LIMIT 10`,
	`SELECT date_trunc('minute', happened_at) AS m, count(*) AS n FROM web_events WHERE is_refresh = 0 GROUP BY m ORDER BY n DESC, m LIMIT 10`,

	// Groups and aggregates of strings.
	`SELECT phrase, count(*) AS n FROM web_events WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10`,
	`SELECT url, count(*) AS n FROM web_events GROUP BY url ORDER BY n DESC, url LIMIT 10`,
	`SELECT site, avg(length(url)), min(title), count(*) AS n FROM web_events GROUP BY site ORDER BY n DESC, site LIMIT 25`,
	`SELECT split_part(referrer, '/', 3) AS host, count(*) AS n, max(referrer) FROM web_events WHERE referrer <> '' GROUP BY host ORDER BY n DESC, host LIMIT 25`,
	`SELECT title, count(*) AS n FROM web_events WHERE site = 3 AND happened_on >= DATE '2025-12-18' AND is_refresh = 0 GROUP BY title ORDER BY n DESC, title LIMIT 10`,

	// LIKE.
	`SELECT count(*) FROM web_events WHERE url LIKE '%dorshi%'`,
	`SELECT phrase, min(url), count(*) AS n FROM web_events WHERE title LIKE '%mitre%' AND url NOT LIKE '%/help/%' AND phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10`,

	// Top-N and a lookup.
	`SELECT * FROM web_events WHERE url LIKE '%checkout%' ORDER BY load_ms DESC, id LIMIT 10`,
	`SELECT phrase, id FROM web_events WHERE phrase <> '' ORDER BY phrase, id LIMIT 10`,
	`SELECT id, url FROM web_events WHERE visitor = (SELECT visitor FROM web_events WHERE id = 1000) ORDER BY happened_at DESC, id LIMIT 20`,
}
