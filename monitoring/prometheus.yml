# For Compose, whose DNS answers a service's name with the address of each of its replicas.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: fleetfire-gateway
    dns_sd_configs:
      - { names: [gateway], type: A, port: 9464, refresh_interval: 10s }
  - job_name: fleetfire-rooms
    dns_sd_configs:
      - { names: [rooms], type: A, port: 9465, refresh_interval: 10s }
  - job_name: fleetfire-ai
    dns_sd_configs:
      - { names: [ai], type: A, port: 9466, refresh_interval: 10s }
  # A console or a bridge that is not started has no address, and so is no target.
  - job_name: fleetfire-console
    dns_sd_configs:
      - { names: [console], type: A, port: 9470, refresh_interval: 10s }
  - job_name: fleetfire-bridge-udp
    dns_sd_configs:
      - { names: [bridge-udp], type: A, port: 9467, refresh_interval: 10s }
  - job_name: fleetfire-bridge-xl
    dns_sd_configs:
      - { names: [bridge-xl], type: A, port: 9468, refresh_interval: 10s }
  - job_name: fleetfire-bridge-line
    dns_sd_configs:
      - { names: [bridge-line], type: A, port: 9469, refresh_interval: 10s }
