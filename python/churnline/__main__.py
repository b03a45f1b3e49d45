import sys

from churnline.cli import main

sys.exit(main())
