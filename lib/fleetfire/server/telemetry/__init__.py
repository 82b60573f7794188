"""How a process tells operators what it is doing: logs, metrics and health checks."""
