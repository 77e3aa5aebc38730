from textnorm.cli import main

main()
