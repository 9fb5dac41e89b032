-- The workload, as a view. The file's name is in the variable ORDERS of the environment.
CREATE VIEW records AS
SELECT event_id, epoch_ms(event_time) // 300000 * 300000 AS window_start, tenant, region, amount
FROM read_json(getenv('ORDERS'), format = 'newline_delimited', columns = {
  event_id: 'VARCHAR', event_time: 'TIMESTAMP', tenant: 'VARCHAR', region: 'VARCHAR',
  amount: 'DECIMAL(18, 2)'});
