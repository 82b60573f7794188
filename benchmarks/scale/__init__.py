"""The targets for size, each as a scenario on real processes. `make scale` runs them."""
