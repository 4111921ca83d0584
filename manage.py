#!/usr/bin/env python3
from perito.cli import main

if __name__ == "__main__":
    main()
