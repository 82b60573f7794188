apiVersion: v1
kind: Pod
{{ include "metadata" "fleetfire-test" }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 240
  {{- include "anyPod" . | nindent 2 }}
  containers:
    - name: play
      image: {{ include "image" . }}
      # A whole game against the AI takes every service, and the store.
      command:
        - python3
        - -c
        - |
          import asyncio
          from fleetfire import Player, Server

          async def play():
              async with Server("http://fleetfire-gateway:8080") as server:
                  ticket = await server.create(ai="hard", rules={"size": 6}, verified=True)
                  async with server.connect(ticket) as seat:
                      table = await Player(seat, "medium").play()
                      await seat.leave()
              assert [result.reason for result in table.results] == ["sunk"], table.results

          asyncio.run(play())
      {{- include "restricted" . | nindent 6 }}
