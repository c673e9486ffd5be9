# Example rules for Probedeck's /metrics. See docs/reference/monitoring.md.
# Two servers may show one cluster, so what is said of a cluster takes the max of them.
groups:
  - name: probedeck-workloads
    rules:
      - alert: ProbedeckRestartLoop
        # A single restart counts as trouble for ten minutes.
        expr: max by (context, cause) (probedeck_troubled_containers{trouble="restarting"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Containers in {{ $labels.context }} keep restarting ({{ $labels.cause }}: {{ $value }}). Open Triage.'
      - alert: ProbedeckNewCriticalFinding
        expr: |
          max by (context, rule) (probedeck_findings{severity="critical"})
            > max by (context, rule) (probedeck_findings{severity="critical"} offset 1h)
        for: 15m
        labels: { severity: info }
        annotations:
          summary: '{{ $labels.context }} has more critical {{ $labels.rule }} findings than an hour ago. Open Audit.'
      - alert: ProbedeckChangeStalled
        expr: max by (context) (probedeck_changes{state="stalled"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'A change in {{ $labels.context }} does not reach its pods. Open Changes.'
      - alert: ProbedeckChangeDidNotHold
        expr: |
          max by (context, state) (probedeck_changes{state=~"not-cured|reverted"})
            > max by (context, state) (probedeck_changes{state=~"not-cured|reverted"} offset 1h)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'A change in {{ $labels.context }} is {{ $labels.state }}. Open Changes.'

  - name: probedeck-itself
    rules:
      - alert: ProbedeckAbsent
        expr: absent(probedeck_cache_synced)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Probedeck is not scraped, so none of its other alerts can fire.
      - alert: ProbedeckNotSynced
        expr: probedeck_cache_synced == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Probedeck has not been able to read {{ $labels.context }}. Its log says why.'
      - alert: ProbedeckStale
        expr: probedeck_cache_stale_seconds > 300
        labels: { severity: warning }
        annotations:
          summary: "Probedeck's view of {{ $labels.context }} is over five minutes old. Its log says why."
      - alert: ProbedeckCannotRecord
        expr: probedeck_storage_problem == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Probedeck cannot use its database, so it makes no change and sends no message.
      - alert: ProbedeckWebhookDropping
        expr: increase(probedeck_webhook_deliveries_total{result="dropped"}[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: Probedeck has given up on a message to its webhook. Its log says why.
      - alert: ProbedeckWebhookBehind
        expr: probedeck_webhook_queued_messages > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Probedeck's messages wait for its webhook. Its log says why.
