import sys

from potboy.cli import main

sys.exit(main())
