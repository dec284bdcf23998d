from hotwords.cli.main import main

main()
