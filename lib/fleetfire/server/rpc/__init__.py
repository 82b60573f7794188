"""How gateways talk to rooms replicas over the broker. It is internal, and versioned for rolling upgrades."""
