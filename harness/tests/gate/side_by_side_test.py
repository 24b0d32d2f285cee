import unittest

from run_program import SOURCE, ProgramTest, slice_case


def cells_of(line):
    return [cell.strip("` ") for cell in line.strip("|").split("|")]


def case_for(dialect, text):
    lists = [[int(number)] for number in text.split(":")]
    if dialect in ("numpy", "torch"):
        return slice_case(dialect, [5], {"index": text})
    keys = {"onnx": "starts ends steps", "infinitensor": "starts ends steps", "acl": "starts ends strides"}
    keys["stablehlo"] = "start_indices limit_indices strides"
    if dialect == "cldnn":
        lists = [[outer] * 3 + inner for outer, inner in zip((0, 1, 1), lists)]
    shape = [1] * (len(lists[0]) - 1) + [5]
    return slice_case(dialect, shape, dict(zip(keys.get(dialect, "begin end strides").split(), lists)))


class SideBySideTest(ProgramTest):
    def test_the_table_has_the_references_answers(self):
        section = (SOURCE / "docs/dialects.md").read_text().split("## ")[1]
        heading, _, *rows = (cells_of(line) for line in section.splitlines() if line.startswith("|"))
        answered, left_open = [], []
        for text, *cells in rows:
            for dialect, cell in zip(heading[1:], cells):
                case = case_for(dialect, text)
                take = [int(word) for word in cell.split() if word.isdigit()]
                expect = (
                    {"error": True} if cell == "error" else {"shape": [*case["shape"][:-1], len(take)], "take": take}
                )
                left_open.append(case) if cell == "?" else answered.append({**case, "expect": expect})
        for cases, verdict in ((answered, "pass"), (left_open, "unspecified")):
            self.assertTrue(cases)
            self.write_cases("cases.jsonl", *cases)
            report = self.report_of("replay cases.jsonl --backend reference")
            self.assertEqual(report["backends"]["reference"][verdict], len(cases))


if __name__ == "__main__":
    unittest.main()
