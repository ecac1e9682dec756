import sys

from wsi_core.cli import main

sys.exit(main())
