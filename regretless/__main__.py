from regretless.cli.app import main

main()
