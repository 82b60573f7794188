"""With THOROUGH=1 in the environment, the tests that take a sample take a far larger one."""

import os

THOROUGH = bool(os.environ.get("THOROUGH"))
