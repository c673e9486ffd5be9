# Example rules for Probedeck's /metrics. See docs/reference/monitoring.md.
# Two servers may show one cluster, so per-cluster rules take the max across servers.
groups:
  - name: probedeck-workloads
    rules:
      - alert: ProbedeckRestartLoop
        # A single restart counts as failing for ten minutes.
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
          summary: 'A change in {{ $labels.context }} is not reaching its pods. Open Changes.'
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
          summary: Probedeck is not being scraped, so none of its other alerts can fire.
      - alert: ProbedeckNotSynced
        expr: probedeck_cache_synced == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Probedeck cannot read {{ $labels.context }}. See its log for the cause.'
      - alert: ProbedeckStale
        expr: probedeck_cache_stale_seconds > 300
        labels: { severity: warning }
        annotations:
          summary: "Probedeck's view of {{ $labels.context }} is over five minutes old. See its log for the cause."
      - alert: ProbedeckCannotRecord
        expr: probedeck_storage_problem == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Probedeck cannot use its database, so it cannot make changes or send messages.
      - alert: ProbedeckWebhookDropping
        expr: increase(probedeck_webhook_deliveries_total{result="dropped"}[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: Probedeck dropped a message that it could not deliver to its webhook. See its log for the cause.
      - alert: ProbedeckWebhookBehind
        expr: probedeck_webhook_queued_messages > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Probedeck has messages waiting for delivery to its webhook. See its log for the cause.
