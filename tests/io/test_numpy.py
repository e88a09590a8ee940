"""What NumPy and SciPy write is read, and the reverse."""

import io
import unittest

from formats import Case

try:
    import numpy as np
    import scipy.io
    import scipy.sparse
except ImportError:
    np = None


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


@unittest.skipIf(np is None, "NumPy or SciPy is not installed")
class Exchange(Case):
    def samples(self):
        random = np.random.default_rng(1)
        a = random.standard_normal((70, 6)) * 10.0 ** random.integers(-90, 90, (70, 6))
        a[random.random(a.shape) < 0.6] = 0
        return a, a + 1j * a[::-1]

    def copy(self, data, name):
        done = self.attempt(data, self.folder / name)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.folder / name

    def test_every_element_type(self):
        a = np.arange(-6, 6).reshape(3, 4) * 1.25
        for kind in ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]:
            for ends, order in ("<C", ">F"):
                typed = (abs(a) if kind[0] == "u" else a).astype(ends + kind, order=order)
                self.assertEqual(self.read(saved(np.save, typed)), typed.tolist(), kind)
        halves = np.arange(65536, dtype=np.uint16).view(np.float16)
        np.testing.assert_array_equal(np.load(self.copy(saved(np.save, halves), "x.npy")).ravel(), halves)

    def test_what_they_write(self):
        for a in self.samples():
            files = [saved(save, a) for save in (np.save, np.savez, np.savez_compressed, np.savetxt, scipy.io.mmwrite)]
            files.append(saved(np.savetxt, a, delimiter=",", header="a title"))
            sparse = scipy.sparse.csr_array(a)
            for form in (sparse, sparse.tocsc(), sparse.tocoo(), sparse.todia(), sparse.tobsr((5, 2))):
                files += [saved(scipy.sparse.save_npz, form, compressed=packed) for packed in (False, True)]
            if np.isrealobj(a):
                scipy.io.hb_write(self.folder / "a.rua", sparse.tocsc())
                files.append((self.folder / "a.rua").read_bytes())
            for data in files:
                self.assertEqual(self.read(data), a.tolist(), data[:80])

    def test_what_they_read(self):
        for a in self.samples():
            dense = saved(np.save, a)
            sparse = saved(scipy.sparse.save_npz, scipy.sparse.csr_array(a))
            results = [np.load(self.copy(dense, "x.npz"))["arr_0"], scipy.io.mmread(self.copy(dense, "x.mtx"))]
            results.append(scipy.sparse.load_npz(self.copy(sparse, "x.npz")).toarray())
            results.append(scipy.io.mmread(self.copy(sparse, "x.mtx.gz")).toarray())
            for data in (dense, sparse):
                results.append(np.load(self.copy(data, "x.npy")))
                results.append(np.loadtxt(self.copy(data, "x.csv"), a.dtype, delimiter=","))
                results.append(np.loadtxt(self.copy(data, "x.tsv.gz"), a.dtype))
            for result in results:
                np.testing.assert_array_equal(result, a, strict=True)
