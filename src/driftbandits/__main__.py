import sys

from driftbandits.cli import main

if __name__ == "__main__":
    sys.exit(main())
