# For the cluster's default ingress class. Any gateway can serve any player, so nothing is sticky.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: fleetfire
  annotations:
    # Whichever controller you use, it must let a socket be quiet for longer than KEEP_ALIVE_SECONDS.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "120"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "120"
    # F5's NGINX controller passes WebSockets on only when told to.
    nginx.org/websocket-services: fleetfire-gateway
spec:
  rules:
    - host: fleetfire.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: fleetfire-gateway
                port:
                  name: http
