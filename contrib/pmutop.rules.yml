# Example queries, as Prometheus rules. They work for every --by, and keep its label.
groups:
  - name: pmutop
    rules:
      - record: pmutop:cpus:rate5m
        expr: rate(pmutop_cpu_seconds_total[5m])
      - record: pmutop:ipc:rate5m
        expr: >
          rate(pmutop_events_total{event="instructions"}[5m])
          / ignoring(event) (rate(pmutop_events_total{event="cycles"}[5m]) > 0)
      - record: pmutop:cache_miss_ratio:rate5m
        expr: >
          rate(pmutop_events_total{event="cache-misses"}[5m])
          / ignoring(event) (rate(pmutop_events_total{event="cache-references"}[5m]) > 0)
      - record: pmutop:branch_miss_ratio:rate5m
        expr: >
          rate(pmutop_events_total{event="branch-misses"}[5m])
          / ignoring(event) (rate(pmutop_events_total{event="branches"}[5m]) > 0)
      - alert: PmutopStale
        expr: time() - pmutop_last_interval_timestamp_seconds > 120
        annotations:
          summary: pmutop on {{ $labels.instance }} has stopped writing its file
      - alert: PmutopLowCoverage
        expr: pmutop_event_coverage_ratio < 0.1 and ignoring(event) pmutop:cpus:rate5m > 0.1
        for: 15m
        annotations:
          summary: "{{ $labels.event }} on {{ $labels.instance }} is mostly an estimate"
