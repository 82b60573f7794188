"""Configuration for Prometheus and Grafana, and the code that generates the dashboards."""
