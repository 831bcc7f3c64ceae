"""`python -m gestrel`."""

from gestrel.cli import main

if __name__ == "__main__":
    main()
