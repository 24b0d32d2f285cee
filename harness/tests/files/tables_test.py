"""import of CANN's tables, as the vendor writes them and as users save them. The rows here are invented."""

import csv
import io
import unittest

from run_program import SOURCE, ProgramTest

HEADER = [
    "testcase_name",
    "op_name",
    "input_dtypes",
    "input_shapes",
    "output_shapes",
    "attributes",
    "input_data_ranges",
    "is_enabled",
]
MASKED = [
    "größe",
    "strided_slice",
    "('float', 'int32', 'int32', 'int32')",
    "((4, 6), (2,), (2,), (2,))",
    "((3,),)",
    "{'begin': [1, 0], 'end': [2, 0], 'strides': [1, -2], 'begin_mask': 2, 'end_mask': 2, 'shrink_axis_mask': 1}",
    "((-1, 1),)",
    "True",
]
LARGE = [
    "large",
    "strided_slice_v2",
    "('FP16', 'int64')",
    "((900, 1000, 1000),)",
    "((900, 1000, 4),)",
    "{'begin': [9], 'end': [1], 'axes': [2], 'strides': [-2]}",
    "",
    "",
]
FILL = [
    "fill",
    "fill",
    "('int64', 'int8')",
    "((2,), (1,))",
    "((5, 2),)",
    "{'dims': [5, 2]}",
    "((0, 9), (None, -4))",
    "1",
]
ROWS = [HEADER, MASKED, LARGE, FILL]


def table(rows=ROWS, **form):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **form}).writerows(rows)
    return text.getvalue()


def changed(row, **cells):
    return [cells.get(column, cell) for column, cell in zip(HEADER, row)]


class TableTest(ProgramTest):
    def imported(self, text):
        self.write("table.csv", text)
        self.said = self.run_program("import table.csv --out out.jsonl")
        return self.cases_in("out.jsonl")

    def test_each_row_becomes_its_case(self):
        masked, large, fill = self.imported(table())
        self.assertEqual(self.said, "imported 3 cases to out.jsonl, and skipped 0\n")
        masks = {"begin_mask": 2, "end_mask": 2, "shrink_axis_mask": 1}
        self.assertEqual(
            masked["args"], {"begin": [1, 0], "end": [2, 0], "strides": [1, -2], **masks, "index_dtype": "int32"}
        )
        self.assertEqual(
            [masked[key] for key in ("id", "dialect", "dtype", "shape", "expect")],
            ["größe", "tf", "float32", [4, 6], {"shape": [3]}],
        )
        self.assertEqual((large["dialect"], large["dtype"], large["args"]["axes"]), ("cann", "float16", [2]))
        self.assertEqual(fill["args"], {"value": -4, "value_dtype": "int8", "value_shape": [1]})

    def test_a_fill_takes_the_rows_own_value_if_it_has_one(self):
        (fill,) = self.imported(table([HEADER, changed(FILL, attributes="{'dims': [5, 2], 'value': [-7]}")]))
        self.assertEqual(fill["args"]["value"], -7)

    def test_the_other_operators_become_their_cases(self):
        def row(op, dtypes, shapes, output, attributes):
            return [op, op, repr(dtypes), repr(shapes), repr((output,)), attributes, "", ""]

        indexed = "{'begin': [-9], 'end': [-9], 'axes': [1], 'strides': [-1]}"
        written = "{'begin': [1], 'end': [5], 'axes': [0], 'strides': [2]}"
        rows = [
            row("slice", ("hifloat8", "int32"), ((4, 6),), (2, 5), "{'offsets': [2, 1], 'size': [2, -1]}"),
            row("strided_slice_v3", ("int8", "int64"), ((4, 6),), (4, 1), indexed),
            row("strided_slice_v3", ("hifloat8", "int64"), ((4, 6),), (4, 1), indexed),
            row("StridedSliceAssignV2", ("int32", "int32", "int64"), ((6, 3), (2, 3)), (6, 3), written),
            row("fills", ("float16",), ((3,),), (3,), "{'value': -inf}"),
            row("fills", ("uint32",), ((3,),), (3,), "{'value': float('7')}"),
            row("ones_like", ("bool",), ((),), (), "{}"),
            row("zeros_like", ("uint16",), ((2, 2),), (2, 2), ""),
            row("slice", ("int8", "int32"), ((4,),), (3,), "{'offsets': [2], 'size': [3]}"),
        ]
        box, v3, narrow, assign, *fills = self.imported(table([HEADER, *rows]))
        self.assertRegex(self.said, r"\Askipped: .*reaches outside its input.*\n  table.csv:10 slice\nimported 8 ")
        self.assertEqual(box["args"], {"begin": [2, 1], "end": [4, 6], "strides": [1, 1], "index_dtype": "int32"})
        self.assertEqual((v3["dialect"], v3["args"]["steps"], v3["expect"]), ("onnx", [-1], {"shape": [4, 1]}))
        self.assertEqual((narrow["dialect"], narrow["args"]["begin"]), ("cann", [-6]))
        self.assertEqual((assign["op"], assign["dialect"], assign["args"]["value_shape"]), ("assign", "cann", [2, 3]))
        self.assertEqual([fill["args"]["value"] for fill in fills], ["-inf", 7, 1, 0])
        self.assertEqual([fill["shape"] for fill in fills], [[3], [3], [], [2, 2]])
        self.assertEqual(self.report_of("replay out.jsonl --backend simd")["backends"]["simd"]["pass"], 8)
        self.write("table.csv", table([HEADER, row("ones_like", ("bool",), ((2,),), (3,), "{}")]))
        self.assertIn("is not the shape that is filled", self.run_program("import table.csv --out out.jsonl", 2))

    def test_the_way_it_is_saved_changes_nothing(self):
        clean = self.imported(table())
        forms = {
            "CRLF and a BOM": "\ufeff" + table(lineterminator="\r\n"),
            "CR": table(lineterminator="\r"),
            "semicolons": "sep=;\n" + table(delimiter=";"),
            "tabs, all quoted": table(delimiter="\t", quoting=csv.QUOTE_ALL),
            "a title and blank rows": '测试表, "v2\n\n' + table([HEADER, [], MASKED, [""] * 8, LARGE, [" "], FILL]),
            "capitals": table([[name.title().replace("_", " ") for name in HEADER], MASKED, LARGE, FILL]),
            "spare cells": table([[*row, "", ""] for row in ROWS]),
            "a remark of two lines": table([[*row, "one\ntwo" if row is LARGE else "remark"] for row in ROWS]),
            "joined tables": table(ROWS[:3]) + "\ufeff" + table([HEADER[::-1], FILL[::-1]]),
        }
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(self.imported(text), clean)

    def test_it_says_what_it_skips_and_what_the_reference_disputes(self):
        rows = [
            changed(MASKED, is_enabled="FALSE"),
            [*changed(MASKED, op_name="add"), "a cell too many"],
            changed(MASKED, input_dtypes="('int4', 'int32')"),
            changed(LARGE, input_shapes="((9000, 1000, 1000),)"),
            changed(MASKED, output_shapes="((1, 3),)"),
        ]
        self.assertEqual(len(self.imported(table([HEADER, *rows]))), 1)
        whys = ("not enabled", "op_name 'add'", "unknown dtype", "limit is 2 GiB", "where the reference has shape")
        for line, why in enumerate(whys, 2):
            self.assertRegex(self.said, f"{why}.*\n  table.csv:{line} ")

    def test_each_file_that_is_passed_over_is_named_and_counted(self):
        self.write("tables/a.CSV", table())
        others = {"b/prices.csv": "item,price\n", "b/net.pt": "", ".old.csv": table(), "bare.csv": table([HEADER])}
        for name, text in others.items():
            self.write(f"tables/{name}", text)
        for paths in ("tables", "tables/a.CSV tables/b/prices.csv tables/b/net.pt tables/bare.csv"):
            said = self.run_program(f"import {paths} --out out.jsonl")
            named = [name for name in others if f"  tables/{name}\n" in said]
            self.assertEqual(named, [name for name in others if paths == "tables" or name in paths])
            self.assertIn(f"imported 3 cases to out.jsonl, and skipped {len(named)}\n", said)
        self.assertIn("import reads models", self.run_program("import tables/b/net.pt --out out.jsonl", 2))

    def test_a_broken_table_is_refused_with_the_cause_and_loses_nothing(self):
        self.write("out.jsonl", "old")
        for text, why in [
            (table().encode("utf-16"), "table.csv:1: this is not UTF-8"),
            (table().encode("cp1252"), "table.csv:2: this is not UTF-8"),
            ("", "no line names the column op_name"),
            (table([HEADER]), "there is no slice or fill"),
            (table().replace("attributes", "attrs"), "table.csv:2: the header has no column attributes"),
            (table().replace('"', ""), "table.csv:2: the row has"),
            (table()[:-40], "table.csv:4: "),
            (table().replace("'begin'", "‘begin’"), "table.csv:2: attributes: "),
            (table().replace("end_mask", "end_msk"), "unknown key 'end_msk'"),
            (table().replace("[9]", f"[0x{'f' * 5000}]"), "table.csv:3: begin: expected a list of integers"),
            (table().replace("[9]", "[" * 9000), "table.csv:3: attributes: "),
            (table().replace("[9]", " " * 70000), "table.csv:3: field larger than field limit (65536)"),
            (table() + "\n" * (16 << 20), "larger than 16 MiB, the limit"),
        ]:
            with self.subTest(why):
                self.write("table.csv", text)
                self.assertIn(why, self.run_program("import table.csv --out out.jsonl", 2))
                self.assertEqual((self.folder / "out.jsonl").read_text(), "old")

    @unittest.skipUnless((SOURCE / "../shared/vendor-tables").is_dir(), "the vendor's tables are not here")
    def test_the_vendors_own_rows_have_the_references_shapes(self):
        tables = " ".join(f"'{path}'" for path in (SOURCE / "../shared").glob("*/ttk_kernel_*.csv"))
        said = self.run_program(f"import {tables} --out out.jsonl")
        self.assertRegex(said, r"\Aimported \d+ cases to out.jsonl, and skipped 0\n\Z")


if __name__ == "__main__":
    unittest.main()
