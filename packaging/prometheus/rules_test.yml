# promtool test rules packaging/prometheus/rules_test.yml
rule_files: [rules.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="tidemark", instance="a"}', values: "1x9 0x300" }
      - { series: 'tidemark_alert_firing{pipeline="p", alert="lost_records"}', values: "0x9 1x300" }
      - { series: 'tidemark_alert_firing{pipeline="p", alert="no_data"}', values: "0x9 1x300" }
      - { series: 'tidemark_watermark_timestamp_seconds{pipeline="p"}', values: "0+60x9 600x300" }
      - { series: 'tidemark_records_total{pipeline="p", fate="on_time"}', values: "0+9x310" }
      - { series: 'tidemark_pending_entries{pipeline="p", reason="past_cutoff"}', values: "0x9 3x300" }
      - { series: 'tidemark_disk_free_bytes{pipeline="p"}', values: "1000x9 1000-3x300" }
      - { series: 'tidemark_webhook_messages_total{pipeline="p", outcome="failed"}', values: "0x9 0+1x300" }
    promql_expr_test:
      - expr: count(ALERTS)
        eval_time: 9m
        exp_samples: []
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 5h
        exp_samples: [{ value: 7 }]
