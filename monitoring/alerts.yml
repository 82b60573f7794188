# Critical: players are affected now. Warning: they will be, or a few are. docs/operations/monitoring.md is the runbook.
# Sums are by namespace, so that two deployments can share a Prometheus. The label need not exist.
groups:
  - name: fleetfire-players
    rules:
      - alert: FleetfireDown
        # A gateway is ready only while it reaches both NATS and a rooms replica.
        expr: |
          (
            group by (namespace) (fleetfire_build_info)
            unless on (namespace) fleetfire_ready{component="gateway"} == 1
          )
          or absent(fleetfire_build_info)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Nobody can play, because no gateway is ready.
          runbook: docs/operations/monitoring.md#fleetfiredown
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfiredown'

      - alert: FleetfireStoreRefusesWrites
        expr: min by (namespace) (fleetfire_store_writable) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Games are paused, because the store takes no writes.
          runbook: docs/operations/monitoring.md#fleetfirestorerefuseswrites
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirestorerefuseswrites'

      - alert: FleetfireStoreHasNoQuorum
        expr: max by (namespace) (fleetfire_store_answers) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Games are paused, because the store answers no rooms replica.
          runbook: docs/operations/monitoring.md#fleetfirestorehasnoquorum
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirestorehasnoquorum'

      - alert: FleetfireStoreWritesFailing
        expr: sum by (namespace) (rate(fleetfire_store_write_failures_total[2m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Writes to the store keep failing, and moves wait for their retries.
          runbook: docs/operations/monitoring.md#fleetfirestorewritesfailing
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirestorewritesfailing'

      - alert: FleetfireRequestsFailing
        # Clients' mistakes are left out, so that a scanner's 404s cannot hide a failure.
        expr: |
          sum by (namespace) (rate(fleetfire_http_responses_total{code=~"500|503"}[2m]))
          / sum by (namespace) (rate(fleetfire_http_responses_total{code=~"200|201|204|304|500|503"}[2m]))
          > 0.05
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of HTTP requests fail."
          runbook: docs/operations/monitoring.md#fleetfirerequestsfailing
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirerequestsfailing'

      - alert: FleetfireMovesSlow
        # The window is well inside the wait, so that one election in NATS alerts nobody.
        expr: |
          histogram_quantile(0.95, sum by (namespace, le) (rate(fleetfire_command_duration_seconds_bucket[2m])))
          > 0.5
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: One move in twenty takes {{ $value | humanizeDuration }} or more.
          runbook: docs/operations/monitoring.md#fleetfiremovesslow
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfiremovesslow'

      - alert: FleetfireAiStalled
        # Measured by rooms, so it fires with no AI replica left to report.
        expr: max by (namespace) (fleetfire_longest_wait_seconds{player="ai"}) > 20
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A player has waited {{ $value | humanizeDuration }} for the AI.
          runbook: docs/operations/monitoring.md#fleetfireaistalled
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireaistalled'

      - alert: FleetfirePlayersTurnedAway
        expr: sum by (namespace, limit) (rate(fleetfire_refusals_total{limit=~"rooms|sockets|store"}[2m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Players are refused, because the limit on {{ $labels.limit }} is reached.
          runbook: docs/operations/monitoring.md#fleetfireplayersturnedaway
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireplayersturnedaway'

      - alert: FleetfireConnectionsDropping
        # Among a handful of sockets, one phone on a train would be enough.
        expr: |
          60 * sum by (namespace) (rate(fleetfire_resumes_total[5m]))
          / (sum by (namespace) (fleetfire_sockets) >= 20)
          > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Each player reconnects {{ $value | printf "%.1f" }} times a minute.
          runbook: docs/operations/monitoring.md#fleetfireconnectionsdropping
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireconnectionsdropping'

      - alert: FleetfireAddressesLimited
        expr: |
          sum by (namespace) (rate(fleetfire_refusals_total{limit=~"creates|connects|rooms_per_address"}[5m]))
          > 0.1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Per-address limits refuse {{ $value | printf "%.1f" }} requests a second.
          runbook: docs/operations/monitoring.md#fleetfireaddresseslimited
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireaddresseslimited'

      - alert: FleetfireInternalErrors
        expr: |
          sum by (namespace) (increase(fleetfire_request_failures_total{cause="error"}[15m])) > 0
          or sum by (namespace) (increase(fleetfire_ai_seats_ended_total{reason="error"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A player has met a fault in Fleetfire itself.
          runbook: docs/operations/monitoring.md#fleetfireinternalerrors
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireinternalerrors'

      - alert: FleetfireRoomsDamaged
        expr: sum by (namespace) (fleetfire_rooms_damaged) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Rooms whose records cannot be read: {{ $value }}."
          runbook: docs/operations/monitoring.md#fleetfireroomsdamaged
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireroomsdamaged'

  - name: fleetfire-headroom
    rules:
      - alert: FleetfireStoreNearlyFull
        # New rooms are refused at 100%, so there is no wait. Closed rooms give way, and count as free.
        expr: |
          max by (namespace) (
            (sum without (rooms) (fleetfire_store_used_bytes{rooms="live"}) + fleetfire_store_reserve_bytes)
            / (sum without (rooms) (fleetfire_store_used_bytes) + fleetfire_store_free_bytes)
          ) > 0.8
        labels:
          severity: warning
        annotations:
          summary: Live rooms need {{ $value | humanizePercentage }} of the store.
          runbook: docs/operations/monitoring.md#fleetfirestorenearlyfull
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirestorenearlyfull'

      - alert: FleetfireStoreFillingUp
        # This also sees another user of the same disk.
        expr: |
          min by (namespace) (
            predict_linear((fleetfire_store_free_bytes < Inf)[1h:], 4 * 3600)
            + sum without (rooms) (predict_linear(fleetfire_store_used_bytes{rooms="closed"}[1h], 4 * 3600))
            - fleetfire_store_reserve_bytes
          ) < 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: At this rate, the store is full within four hours.
          runbook: docs/operations/monitoring.md#fleetfirestorefillingup
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirestorefillingup'

      - alert: FleetfireStoreCopyLagging
        expr: max by (namespace) (fleetfire_store_copies_lagging) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A copy of the rooms is missing or behind, so one more fault would pause games.
          runbook: docs/operations/monitoring.md#fleetfirestorecopylagging
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirestorecopylagging'

      - alert: FleetfireRoomsNearlyFull
        expr: sum by (namespace) (fleetfire_rooms) / max by (namespace) (fleetfire_rooms_limit) > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Live rooms are at {{ $value | humanizePercentage }} of MAX_ROOMS.
          runbook: docs/operations/monitoring.md#fleetfireroomsnearlyfull
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireroomsnearlyfull'

      - alert: FleetfireGatewayNearlyFull
        expr: sum without (protocol) (fleetfire_sockets) / fleetfire_sockets_limit > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is at {{ $value | humanizePercentage }} of MAX_SOCKETS."
          runbook: docs/operations/monitoring.md#fleetfiregatewaynearlyfull
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfiregatewaynearlyfull'

      - alert: FleetfireAiNearlyFull
        expr: sum by (namespace) (fleetfire_ai_seats) / sum by (namespace) (fleetfire_ai_seats_limit) > 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The AI holds {{ $value | humanizePercentage }} of the seats that it can.
          runbook: docs/operations/monitoring.md#fleetfireainearlyfull
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireainearlyfull'

      - alert: FleetfireProcessOverloaded
        expr: histogram_quantile(0.9, rate(fleetfire_event_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Work on {{ $labels.instance }} waits {{ $value | humanizeDuration }} for its turn.
          runbook: docs/operations/monitoring.md#fleetfireprocessoverloaded
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireprocessoverloaded'

      - alert: FleetfireClockWrong
        expr: fleetfire_clock_skew_seconds > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The clock of {{ $labels.instance }} is {{ $value | humanizeDuration }} off.
          runbook: docs/operations/monitoring.md#fleetfireclockwrong
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfireclockwrong'

      - alert: FleetfireReplicaUnready
        expr: |
          min by (namespace, job, instance) (fleetfire_ready) == 0
          or min by (namespace, job, instance) (up{job=~".*fleetfire.*"}) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} of {{ $labels.job }} is unready or does not answer."
          runbook: docs/operations/monitoring.md#fleetfirereplicaunready
          runbook_url: '{{ or $externalLabels.fleetfire_manual "docs" }}/operations/monitoring.md#fleetfirereplicaunready'
