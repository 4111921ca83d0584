from perito.cli import main

main()
