"""`python -m gemsim`."""

from gemsim.cli import main

if __name__ == "__main__":
    main()
