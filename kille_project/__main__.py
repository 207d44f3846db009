from kille_project.cli import main

main()
