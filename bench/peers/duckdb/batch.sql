-- The batch answer: every order once, however late, in the columns that the other peers write.
SELECT window_start, tenant, region, count(*), (sum(amount) * 100)::BIGINT
FROM (SELECT DISTINCT * FROM records)
GROUP BY ALL;
