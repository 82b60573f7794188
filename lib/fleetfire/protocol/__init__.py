"""What clients, gateways and the services behind them say to each other."""
