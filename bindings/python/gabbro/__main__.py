"""Starts the `gabbro` command that the wheel carries."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from . import _native


def main() -> None:
    command = Path(_native.__file__).with_name("gabbro.exe" if sys.platform == "win32" else "gabbro")
    if not command.is_file():
        sys.exit(f"gabbro: {command} is missing. Only a package that pip installed has the command.")
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)  # The command gets Ctrl-C too, and decides.
        sys.exit(subprocess.call([command, *sys.argv[1:]]))
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
