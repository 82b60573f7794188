"""The source of the Grafana dashboards. `make dashboards` writes them to monitoring/dashboards."""
