"""Runs the named test modules for CTest, and reports a device that is absent as a skip."""

import sys
import unittest

from support import run_json

SKIPPED = 77

if __name__ == "__main__":
    _, probe = run_json("solve", "poisson7:1", "--precision", "single")
    if probe["status"] == "no_device":
        print("Skipped:", probe["message"])
        sys.exit(SKIPPED)
    unittest.main(module=None, argv=[sys.argv[0], "-v", *sys.argv[1:]])
