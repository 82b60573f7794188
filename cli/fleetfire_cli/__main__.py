from fleetfire_cli.main import main

main()
