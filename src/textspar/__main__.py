import sys

from textspar.cli import main

sys.exit(main())
