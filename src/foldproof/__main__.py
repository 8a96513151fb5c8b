from foldproof.cli import main

main()
