#!/usr/bin/env python
from kille_project.cli import main

if __name__ == "__main__":
    main()
