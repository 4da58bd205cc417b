import sys

from causal_canvas.cli import main

if __name__ == "__main__":
    sys.exit(main())
