"""Installs the programs of `make test-browsers`."""

import subprocess
import sys

from scripts.deploy_programs import ensure_conda_programs
from scripts.programs import Missing, Program, ensure

BROWSERS = (
    Program(names=("firefox-esr",), package="firefox-esr", advice="Firefox ESR"),
    Program(names=("WebKitWebDriver",), package="webkit2gtk-driver", advice="WebKitGTK's WebDriver"),
    Program(names=("Xvfb",), package="xvfb", advice="Xvfb"),
)


def main() -> None:
    try:
        ensure(BROWSERS)
        # Debian 12 has no package of it.
        ensure_conda_programs("browsers", ("geckodriver",), ("geckodriver",))
    except Missing as error:
        sys.exit(f"{error} Then try again.")
    except subprocess.CalledProcessError:
        sys.exit("That step failed, for the reason above.")


if __name__ == "__main__":
    main()
