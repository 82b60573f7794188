apiVersion: v2
name: fleetfire
description: A self-hosted server for Battleship and its relatives
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
