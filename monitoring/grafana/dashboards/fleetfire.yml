apiVersion: 1

providers:
  - name: Fleetfire
    folder: Fleetfire
    type: file
    options:
      # Mount monitoring/dashboards here.
      path: /var/lib/grafana/dashboards
