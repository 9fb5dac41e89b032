-- Counts the results in which a peer and Tidemark differ. The environment names the files.
--
-- Tidemark recomputes what comes too late, and a streaming peer drops it. So the orders of which
-- the peer dropped every copy are added to its results, and then the two must be equal.
WITH
  dropped AS (
    SELECT event_id, count(*) AS copies
    FROM read_csv(getenv('LATE'), auto_detect = false, columns = {event_id: 'VARCHAR'})
    GROUP BY ALL),
  never_counted AS (
    SELECT event_id, copies, window_start, tenant, region, amount
    FROM records JOIN dropped USING (event_id)
    GROUP BY ALL HAVING count(*) = copies),
  -- Counts only grow, so a window's last row is its largest.
  counted AS (
    SELECT window_start, tenant, region, max(count) AS count, arg_max(cents, count) AS cents
    FROM read_csv(getenv('ROWS'), auto_detect = false, columns = {
      window_start: 'BIGINT', tenant: 'VARCHAR', region: 'VARCHAR', count: 'BIGINT',
      cents: 'BIGINT'})
    GROUP BY ALL),
  theirs AS (
    SELECT window_start, tenant, region, sum(count) AS count, sum(cents) AS cents
    FROM (FROM counted
          UNION ALL SELECT window_start, tenant, region, 1, amount * 100 FROM never_counted)
    GROUP BY ALL),
  ours AS (
    SELECT epoch_ms(window_start) AS window_start, tenant, region, count, sum * 100 AS cents
    FROM read_csv(getenv('OURS'), types = {window_start: 'TIMESTAMP', sum: 'DECIMAL(18, 2)'}))
SELECT
  count(*),
  count(*) FILTER ((ours.count, ours.cents) IS DISTINCT FROM (theirs.count, theirs.cents)),
  (SELECT count(*) FROM never_counted)
FROM ours FULL JOIN theirs USING (window_start, tenant, region);
