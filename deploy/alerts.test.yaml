# promtool test rules deploy/alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a loop fires once for two servers; one restart and an unready pod do not
    interval: 1m
    input_series:
      - series: 'probedeck_troubled_containers{context="prod",cause="timeout",trouble="restarting",instance="a"}'
        values: '2x30'
      - series: 'probedeck_troubled_containers{context="prod",cause="timeout",trouble="restarting",instance="b"}'
        values: '2x30'
      - series: 'probedeck_troubled_containers{context="prod",cause="oom",trouble="restarting",instance="a"}'
        values: '0x5 1x10 0x15'
      - series: 'probedeck_troubled_containers{context="prod",cause="hang",trouble="unready",instance="a"}'
        values: '1x30'
    alert_rule_test:
      - { eval_time: 14m, alertname: ProbedeckRestartLoop, exp_alerts: [] }
      - eval_time: 16m
        alertname: ProbedeckRestartLoop
        exp_alerts:
          - exp_labels: { severity: warning, context: prod, cause: timeout }
            exp_annotations:
              summary: 'Containers in prod keep restarting (timeout: 2). Open Triage.'

  - name: only a critical finding that is new fires
    interval: 1m
    input_series:
      - series: 'probedeck_findings{context="prod",rule="invalid-probe",severity="critical"}'
        values: '0x69 1x90'
      - series: 'probedeck_findings{context="prod",rule="keeps-failing",severity="critical"}'
        values: '4x160'
      - series: 'probedeck_findings{context="prod",rule="no-probes",severity="warning"}'
        values: '0x69 1x90'
    alert_rule_test:
      - eval_time: 90m
        alertname: ProbedeckNewCriticalFinding
        exp_alerts:
          - exp_labels: { severity: info, context: prod, rule: invalid-probe }
            exp_annotations:
              summary: 'prod has more critical invalid-probe findings than an hour ago. Open Audit.'
      - { eval_time: 140m, alertname: ProbedeckNewCriticalFinding, exp_alerts: [] }

  - name: a change that stalls or is reverted fires, and an old or a cured one does not
    interval: 1m
    input_series:
      - series: 'probedeck_changes{context="prod",state="stalled"}'
        values: '0x9 1x90'
      - series: 'probedeck_changes{context="prod",state="reverted"}'
        values: '0x69 1x30'
      - series: 'probedeck_changes{context="prod",state="not-cured"}'
        values: '3x100'
      - series: 'probedeck_changes{context="prod",state="cured"}'
        values: '0x69 1x30'
    alert_rule_test:
      - { eval_time: 20m, alertname: ProbedeckChangeStalled, exp_alerts: [] }
      - eval_time: 30m
        alertname: ProbedeckChangeStalled
        exp_alerts:
          - exp_labels: { severity: warning, context: prod }
            exp_annotations:
              summary: 'A change in prod is not reaching its pods. Open Changes.'
      - eval_time: 80m
        alertname: ProbedeckChangeDidNotHold
        exp_alerts:
          - exp_labels: { severity: warning, context: prod, state: reverted }
            exp_annotations:
              summary: 'A change in prod is reverted. Open Changes.'

  - name: a cluster that is never read, and then a server that is gone
    interval: 1m
    input_series:
      - series: 'probedeck_cache_synced{context="prod"}'
        values: '0x20'
      - series: 'probedeck_cache_synced{context="test"}'
        values: '0 1x19'
    alert_rule_test:
      - eval_time: 16m
        alertname: ProbedeckNotSynced
        exp_alerts:
          - exp_labels: { severity: warning, context: prod }
            exp_annotations:
              summary: 'Probedeck cannot read prod. See its log for the cause.'
      - { eval_time: 20m, alertname: ProbedeckAbsent, exp_alerts: [] }
      - eval_time: 40m
        alertname: ProbedeckAbsent
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Probedeck is not being scraped, so none of its other alerts can fire.'

  - name: an outage and a full disk
    interval: 1m
    input_series:
      - series: 'probedeck_cache_stale_seconds{context="prod"}'
        values: '0+60x10'
      - series: 'probedeck_storage_problem{context="prod"}'
        values: '0 0 1x8'
    alert_rule_test:
      - { eval_time: 4m, alertname: ProbedeckStale, exp_alerts: [] }
      - eval_time: 6m
        alertname: ProbedeckStale
        exp_alerts:
          - exp_labels: { severity: warning, context: prod }
            exp_annotations:
              summary: "Probedeck's view of prod is over five minutes old. See its log for the cause."
      - { eval_time: 4m, alertname: ProbedeckCannotRecord, exp_alerts: [] }
      - eval_time: 8m
        alertname: ProbedeckCannotRecord
        exp_alerts:
          - exp_labels: { severity: warning, context: prod }
            exp_annotations:
              summary: 'Probedeck cannot use its database, so it cannot make changes or send messages.'

  - name: a webhook that is down
    interval: 1m
    input_series:
      - series: 'probedeck_webhook_deliveries_total{context="prod",result="dropped"}'
        values: '0x19 1x10'
      - series: 'probedeck_webhook_deliveries_total{context="prod",result="retried"}'
        values: '0+1x30'
      - series: 'probedeck_webhook_queued_messages{context="prod"}'
        values: '0 1x29'
    alert_rule_test:
      - { eval_time: 10m, alertname: ProbedeckWebhookDropping, exp_alerts: [] }
      - eval_time: 25m
        alertname: ProbedeckWebhookDropping
        exp_alerts:
          - exp_labels: { severity: warning, context: prod, result: dropped }
            exp_annotations:
              summary: 'Probedeck dropped a message that it could not deliver to its webhook. See its log for the cause.'
      - { eval_time: 10m, alertname: ProbedeckWebhookBehind, exp_alerts: [] }
      - eval_time: 20m
        alertname: ProbedeckWebhookBehind
        exp_alerts:
          - exp_labels: { severity: warning, context: prod }
            exp_annotations:
              summary: 'Probedeck has messages waiting for delivery to its webhook. See its log for the cause.'
