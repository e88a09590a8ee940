"""Tables and Harwell-Boeing files, and the ways of saving any text."""

import gzip
import math
import os
import random
import re
from decimal import Decimal
from pathlib import Path

from formats import BOEING, MARKET, ROWS, TABLE, Case, rows_of


class Saving(Case):
    def test_each_way_gives_the_clean_result(self):
        ways = {
            "CRLF": lambda text: text.replace("\n", "\r\n"),
            "CR": lambda text: text.replace("\n", "\r"),
            "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
            "trailing blanks": lambda text: text.replace("\n", " \t\n"),
            "tabs": lambda text: re.sub(" +", "\t", text.replace("-2.00E", " -2.00E").replace("-8", " -8")),
            "upper case": str.upper,
            "lower case": str.lower,
            "no leading zero": lambda text: text.replace("0.45", " .45"),
            "plus": lambda text: re.sub(r" ?1\.5", " +1.5", text),
            "Fortran": lambda text: re.sub(r"[eE]\+", "D+", text),
            "no final newline": str.rstrip,
            "gzip": lambda text: gzip.compress(text.encode()),
        }
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
            ways[encoding] = lambda text, encoding=encoding: text.encode(encoding)
        for clean in (MARKET, BOEING, TABLE, TABLE.replace(",", " "), TABLE.replace(",", "\t")):
            for name, way in ways.items():
                with self.subTest(name, clean=clean[:9]):
                    self.assertEqual(self.read(way(clean)), ROWS)


class Numbers(Case):
    def test_each_is_the_nearest_double(self):
        draw = random.Random(1)
        words = ["-0", "0e999", "1.", "9007199254740993", "1e23", "0.99999999999999999", "18446744073709551616.5"]
        for _ in range(20000):
            x = draw.uniform(-2, 2) * 10.0 ** draw.choice((0, draw.randint(-25, 25), draw.randint(-323, 307)))
            tie = (Decimal(x) + Decimal(math.nextafter(x, 0))) / 2
            words += [repr(x), f"{x:.{draw.randint(0, 26)}f}", f"{tie:.{draw.randint(14, 20)}E}"]
        banner = f"%%MatrixMarket matrix array real general\n{len(words)} 1\n"
        read = self.read_both(banner + "\n".join(words))[0].split("\n")[2:-1]
        self.assertEqual([word for word, x in zip(words, read, strict=True) if float(word).hex() != float(x).hex()], [])

    def test_long_and_damaged_words_before_the_end(self):
        def market(entry):
            return f"{MARKET.splitlines()[0]}\n1 99999999 1\n{entry}\n" + "%" * 99

        self.assertIn("\n1 12345678 2\n", self.read_both(market("00000000000000000001 0012345678 2"))[0])
        self.refused(market("1 123456789012345678 1"), "123456789012345678 is beyond")
        for word in ("1e", "1e+", "1.5x", "-", "1.2.3", "1e5e5", "--1", "1.1234567:"):
            self.refused(market("1 1 " + word), f"'{word}' is not a number")
        self.refused(market("1 1 1e1000"), "too large")


class Tables(Case):
    def test_layouts(self):
        for text in (
            "x,y,z\n" + TABLE,
            "Stiffness of 2 beams,,\n,,\nx 1,x 2,x 3\n" + TABLE + ",,\n",
            "# made by savetxt\n" + TABLE.replace(",", ", "),
            "Run 7 of\n   1.5   0  -2000\n  0.45   1      0\n",
            "1,5;0;-2000\n0,45;1;0\n",
            "sep=;\nä;b;c\n1,5;0;-2,0E+03;\n0,45;1;0;\n".encode("cp1252"),
            "1,5\t0\t-2000\n0,45\t1\t0\n",
            "1,5 0 -2000\n0,45 1 0\n",
            '"1,5","0","-2000"\n"0,45","1","0"\n',
            ",0,1,2\n0,1.5,0,-2000\n1,0.45,1,0\n",
            '"","V1","V2","V3"\n"a, b",1.5,0,-2000\n"c",0.45,1,0\n',
            '"V1" "V2" "V3"\n"1" 1.5 0 -2000\n"2" 0.45 1 0\n',
            ",1.5,0,-2000\n,0.45,1,0\n",
        ):
            with self.subTest(text):
                self.assertEqual(self.read(text), ROWS)
        self.assertEqual(self.read("load\n1\n2.5\n"), [[1], [2.5]])
        self.assertEqual(self.read('Release 1.2\n""\nload\n1\n2.5\n'), [[1], [2.5]])
        self.assertEqual(self.read("Run 7\n1\n2.5\n"), [[1], [2.5]])
        self.assertEqual(self.read("sep=;\n1,5\n2\n"), [[1.5], [2]])
        self.assertEqual(self.read("4,1\n1,3\n"), [[4, 1], [1, 3]])
        self.assertEqual(self.read("1,(1e+1-2e-1j)\n-2j,3 + 4i\n"), [[1, 10 - 0.2j], [-2j, 3 + 4j]])

    def expect(self, text, rows, doubt):
        with self.subTest(text):
            self.assertEqual(self.read(text), rows)
            warning = self.attempt(text).stderr.decode()
            self.assertTrue(doubt in warning if doubt else not warning, warning)

    def test_commas_that_may_mark_decimals(self):
        for second in ("2,05", "-0,5", "2,50E-03", "0,84147098480789"):
            self.expect(f"Last\n1,5\n{second}\n3\n", [[1.5], [float(second.replace(",", "."))], [3]], "decimal marks")
        self.expect("1,5\n2,25\n3,7\n", [[1, 5], [2, 25], [3, 7]], "two columns")
        for start in ("x,y\n1,5", "sep=,\n1,5", "1.0,5", "1, 5", '"1","5"'):
            self.expect(start + "\n2,25\n3,7\n", [[1, 5], [2, 25], [3, 7]], None)
        self.expect("1,5\n2,20\n3,7\n", [[1, 5], [2, 20], [3, 7]], "two columns")
        self.expect("4,1\n1,3\n", [[4, 1], [1, 3]], None)

    def test_points_that_may_mark_thousands(self):
        self.expect("1.250;3\n-12.000;4\n", [[1.25, 3], [-12, 4]], "thousands")
        self.expect("1.250;3\n0.125;4\n", [[1.25, 3], [0.125, 4]], None)

    def test_a_header_that_numbers_the_columns(self):
        self.expect("0,1,2\n1.5,0.0,-2000.0\n", [[1.5, 0, -2000]], "read as a header")
        self.expect("0,1,2\n3,4,5\n", [[0, 1, 2], [3, 4, 5]], "read as a row")
        self.expect("0,1\n0.1,1.1\n0.2,1.2\n", [[0, 1], [0.1, 1.1], [0.2, 1.2]], "read as a row")
        self.expect("0,1\n1,0\n", [[0, 1], [1, 0]], None)

    def test_a_list_of_entries(self):
        self.expect(
            "i,j,a\n1,1,5\n2,1,6\n2,2,7\n3,3,8\n", [[1, 1, 5], [2, 1, 6], [2, 2, 7], [3, 3, 8]], "Matrix Market"
        )

    def test_what_is_written_leaves_no_doubt(self):
        for size, values in (("3 2", "1 2 3 5 123456789012345 7"), ("2 3", "0 .5 1 .5 2 .5")):
            market = f"%%MatrixMarket matrix array real general\n{size}\n" + values.replace(" ", "\n")
            for name in ("a.csv", "a.tsv"):
                self.attempt(market, self.folder / name)
                self.expect((self.folder / name).read_text(), rows_of(market), None)

    def test_a_damaged_first_row_is_not_taken_for_a_header(self):
        for first, cause in (("1,O,3", "'O'"), ("1,,3", "column 2 is empty"), ("NA,NA,NA", "'NA'"), ("1,2,", "")):
            self.refused(first + "\n4,5,6\n", "line", cause)
        for first in ("1.2.3", "#N/A", "\u22121", "1 000,5x", "\uff11", '""', "about 1.5", "1,5 kN"):
            self.refused(first + "\n4\n", "line 1:")
        self.refused("load\nabout 1.5\n2\n", "line 2:", "row or a header")
        self.refused("x,y,z\n1,2,\n3,4,\n", "line 2:", "column 3 is empty")
        self.refused("1 x\n2 3\n", "line 1:", "'x'")

    def test_refusals(self):
        self.refused("1,2,3\n4,5\n", "line 2:", "2 columns", "line 1 has 3")
        self.refused("1,2,3\n\n4,,6\n", "line 3:", "column 2 is empty")
        self.refused("\t1\t2\n1\t\t3\n", "line 2:", "empty")
        self.refused("1\n#DIV/0!\n", "line 2:", "'#DIV/0!'")
        self.refused("1\n1e999\n", "line 2:", "too large")
        self.refused("1,5\n2\n", "line 2:", "sep=;")
        self.refused("1,000\n2,500\n", "line 1:", "thousands")
        self.refused("1,05\n2\n\nx\n", "line 4:", "'x'")
        for error in ("#N/A", "#NV", "#N/D", "#WERT!"):
            self.refused(f"1;2\n{error};3\n4;5\n", "line 2:", error)
        self.refused("1.234;5\n1,5;6\n", "line 2:", "decimal mark")
        self.refused('"1,234",5\n', "line 1:", "thousands")
        self.refused("2 2 2\n1 1 5\n2 2 6\n", "line 1:", "banner")
        self.refused("only\nwords\n", "line 1:", "no known format")
        self.refused(bytes(50), "binary")


class HarwellBoeing(Case):
    def small(self, kind, values, style="(2E9.2)"):
        return f"\n3 1 1 1\n{kind} 2 2 2 0\n(3I2) (2I2) {style}\n 1 3 3\n 1 2\n{values}\n"

    def test_types_and_formats(self):
        self.assertEqual(self.read(self.small("rsa", "1. 2.")), [[1, 2], [2, 0]])
        self.assertEqual(self.read(self.small("iza", "0 2", "(2I4)")), [[0, -2], [2, 0]])
        self.assertEqual(self.read(self.small("cha", "1. 0.\n2. 3.")), [[1, 2 - 3j], [2 + 3j, 0]])
        self.assertEqual(self.read(self.small("pua", "", "")), [[1, 0], [1, 0]])
        self.assertEqual(self.read(self.small("rua", " 1.00-100 2.00D 01")), [[1e-100, 0], [20, 0]])
        self.assertEqual(self.read(self.small("rua", " 1.00D 01-2.00D+00")), [[10, 0], [-2, 0]])
        self.assertEqual(self.read(self.small("rua", " 1.00E+00 2.00E+00    7D 01", "(3E9.2)")), [[1, 0], [2, 0]])
        self.assertEqual(self.read(self.small("rua", "15.0 2.0E0", "(1P,2(1X,F8.2))")), [[1.5, 0], [2, 0]])
        self.assertEqual(self.read(self.small("rua", " 1.00E+00-2.00E+00".ljust(72) + "CARD0007")), [[1, 0], [-2, 0]])

    def test_right_hand_sides(self):
        self.assertEqual(self.read_both(BOEING)[1], [[7], [-8]])
        self.assertEqual(self.read_both(BOEING.replace("F  ", "F X") + " 1. 2.\n 3.\n")[1], [[7], [-8]])
        sparse = re.sub("F +1 +0", "MNN 2 2", BOEING).replace(" 7.00", "123\n 2 1\n 7.00")
        self.assertEqual(self.read_both(sparse)[1], [[0, -8], [7, 0]])
        self.assertIsNone(self.read_both(MARKET)[1])

    def test_refusals(self):
        for old, new, line, cause in (
            ("RRA", "RRE", 3, "assembled"),
            ("RRA", "RSA", 3, "square"),
            ("(4I2)", "(4Z2)", 4, "format"),
            ("1345", "0234", 6, "counts from 1"),
            ("1345", "1435", 6, "less than"),
            ("1345", "1346", 6, "declares 4"),
            (" 1 2 2 1", " 1 2 3 1", 7, "beyond"),
            (" 1 2 2 1", " 1 2 2", 7, "should hold 4"),
            ("1.50E+00", "1.5xE+00", 8, "not a number"),
            ("1.50E+00", "     150", 8, "ambiguous"),
            (" 7.00E+00-8.00E+00\n", "", 9, "truncated"),
            ("-8.00E+00\n", "-8.00E+00\n1.\n", 11, "more data"),
        ):
            self.refused(BOEING.replace(old, new), f"line {line}:", cause)

    def test_the_collection_agrees_with_its_twins(self):
        if "GABBRO_TEST_DATA" not in os.environ:
            self.skipTest("GABBRO_TEST_DATA is not set")
        data = Path(os.environ["GABBRO_TEST_DATA"])
        folder = data / "formats" / "harwell-boeing"
        twins = {"west0479": "west0479", "illc1033": "illc1033", "dwg961a": "dwg961a_from_rb"}
        _, *index = (folder / "INDEX.tsv").read_text().splitlines()
        self.assertGreater(len(index), len(twins))
        for name, kind, rows, cols, stored, has_sides, *_ in (line.split("\t") for line in index):
            with self.subTest(name):
                a, b = self.read_both((folder / name).read_bytes())
                _, size, *entries = a.splitlines()
                self.assertEqual(size.split()[:2], [rows, cols])
                listed = [
                    words for words in map(str.split, entries) if kind[1] not in "sS" or int(words[0]) >= int(words[1])
                ]
                self.assertEqual(len(listed), int(stored))
                self.assertEqual(b and len(b), int(rows) if has_sides == "True" else None)
                if twin := twins.get(name.split(".")[0]):
                    self.assertTrue(rows_of(a) == self.read((data / "matrices" / f"{twin}.mtx.gz").read_bytes()))
                if twin and b:
                    self.assertEqual(b, self.read((data / "matrices" / "rhs" / f"{twin}_b.mtx.gz").read_bytes()))
