# Example alert rules. They expect the scrape job to be named "tidemark".
groups:
  - name: tidemark
    rules:
      - alert: TidemarkDown
        expr: up{job="tidemark"} == 0 or tidemark_store_readable == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "The engine at {{ $labels.instance }} has stopped, or cannot read its store."
          description: "Its log says why. Nothing is lost while the source still has the records."

      - alert: TidemarkRecordsLost
        expr: tidemark_alert_firing{alert="lost_records"} == 1
        labels: { severity: page }
        annotations:
          summary: "The broker deleted records before {{ $labels.pipeline }} read them."
          description: "`tidemark audit` lists the offsets."

      # These take their limits from the pipeline's [alerts], and have already waited.
      - alert: TidemarkAlert
        expr: tidemark_alert_firing{alert!="lost_records"} == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.alert }} is beyond its limit in {{ $labels.pipeline }}."
          description: "`tidemark status` says why."

      - alert: TidemarkResultsStalled
        expr: >
          changes(tidemark_watermark_timestamp_seconds[15m]) == 0
          and sum without (fate) (increase(tidemark_records_total[15m])) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.pipeline }} reads records, and its watermark stands still."

      - alert: TidemarkApprovalsWaiting
        expr: tidemark_pending_entries{reason="past_cutoff"} > 0
        for: 4h
        labels: { severity: ticket }
        annotations:
          summary: "{{ $value }} entries of {{ $labels.pipeline }} are past the cutoff."
          description: "`tidemark cutoff list` shows what approving them would change."

      - alert: TidemarkDiskFillsSoon
        expr: predict_linear(tidemark_disk_free_bytes[6h], 24 * 3600) < 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "The disk of {{ $labels.pipeline }} will be full within a day."
          description: "Make room, or shorten store.retention."

      - alert: TidemarkWebhookFailing
        expr: increase(tidemark_webhook_messages_total{outcome="failed"}[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "Alerts of {{ $labels.pipeline }} did not reach its webhook."
