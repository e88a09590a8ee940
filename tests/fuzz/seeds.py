"""seeds.py FOLDER: writes sound files for each parser to start from, in a folder of its name."""

import gzip
import struct
import sys
import tarfile
import zipfile
from pathlib import Path

from formats import BOEING, MARKET, TABLE, Pipe, csr_arrays, integers, npy, npz, tar


def arrays(form, data_shape, **others):
    named = {"format": npy("|S3", (), form), "shape": integers(2, 2), "data": npy("<f4", data_shape, b"0123" * 4)}
    return b"".join(key.ljust(8).encode() + data for key, data in (named | others).items())


members = {"m/m.mtx": MARKET, "m/m_b.csv": "1\n2\n"}
seeds = {
    "market": [
        MARKET + "%" * 64,
        "%%MatrixMarket matrix array complex hermitian\r\n% c\r\n2 2\r\n1 0\r\n.5 1D-3\r\n+2 0",
    ],
    "boeing": [
        BOEING,
        "t\n3 1 1 1 1\ncha 2 2 1\n(3I2) (2I2) (1P,2(1X,F8.2))(2D9.2)\nMGX 1 1\n 1 2 2\n 2\n1. 1.0-100\n1 2\n1\n1. 2.\n",
    ],
    "table": [
        TABLE,
        "sep=;\ntitle\na;b\n1,5;2\n",
        ',0,1\n"r",(1+2j),inf\n',
        "# c\n2 2 1\n1 1 1e3\n",
        "1\t\t2\n",
        "1,5\n-0,25E-03\n2\n",
        "0,1,2\n1.,2.,3.\n",
        "1,1,5\n2,2,6\n1,2,7\n2,1,8\n",
    ],
    "number": ["-1.2345678901234567E-101", "9007199254740993", "0.000123456789012345678"],
    "npy": [integers(1, 2), npy(">c8", (1, 2), bytes(16), True), npy("<f2", (), struct.pack("<e", 1))],
    "zip": [npz(csr_arrays()), npz({"x": integers(1)}, zipfile.ZIP_STORED, Pipe), npz({"x": integers(1)}, wide=False)],
    "arrays": [
        arrays(b"csc", (4,), indptr=integers(0, 2, 4), indices=integers(0, 1, 1, 0)),
        arrays(b"bsr", (1, 2, 2), indptr=integers(0, 1), indices=integers(0)),
        arrays(b"coo", (4,), row=integers(0, 1, 1, 1), col=integers(0, 1, 1, 0)),
        arrays(b"dia", (2, 2), offsets=integers(-1, 1)),
    ],
    "tar": [tar(members, "w", tarfile.GNU_FORMAT)[:2560], tar({"\u00e9" * 60 + "/a.rb": BOEING}, "w")[:2560]],
    "any": [tar(members), gzip.compress(TABLE.encode("utf-16")), BOEING.encode("utf-16-be"), MARKET, npz(csr_arrays())],
    "options": ['{"method": "auto", "tolerance": 1e-10, "restart": 3, "precond_options": {"strength": 0.1}}'],
}
for parser, files in seeds.items():
    folder = Path(sys.argv[1], parser)
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(files):
        (folder / f"seed-{number}").write_bytes(data.encode() if isinstance(data, str) else data)
