"""Faults that random cases do not reach, each planted in the example plug-in."""

import os
import subprocess
import unittest

from run_program import SOURCE, ProgramTest, slice_case

EXAMPLE = (SOURCE / "harness/examples/onnx_slice.c").read_text()
COPY = "  copy_axis(x, ranges, 0, 0, out);\n"
SIZES = """  int64_t count = 1, inputs = 1, first = 0;
  for (int axis = 0; axis < x->ndim; ++axis) {
    count *= shape[axis];
    inputs *= x->shape[axis];
    first += ranges[axis].first * x->strides[axis];
  }
  const float* in = x->data;
"""
TRACED = "-fsanitize-coverage=trace-pc,trace-cmp"
DENSE = ".limits = {.refusals = SLICECHECK_NO_VIEWS},"
HUGE = slice_case("onnx", [5, 2**30 + 3], {"starts": [4, -2], "ends": [5, 2**31]})
RUN = "--backend plugin:mine.so --seed 1"


class PluginTest(ProgramTest):
    def build(self, code, *flags, declarations=""):
        """The code follows the copy."""
        source = EXAMPLE.replace(COPY, COPY + SIZES + code + "\n").replace(
            ".slice = slice,", ".slice = slice," + declarations
        )
        self.write("mine.c", "#include <stdlib.h>\n" + source)
        folders = [SOURCE / "harness/include", *os.environ["INCLUDES"].split(":")]
        command = [os.environ["CC"], "-O1", "-gdwarf-4", "-shared", "-fPIC", *flags, *(f"-I{path}" for path in folders)]
        subprocess.run([*command, "mine.c", "-o", "mine.so"], cwd=self.folder, check=True)

    def fuzz(self, cases, status=1, more=""):
        report = self.report_of(f"fuzz {RUN} --cases {cases} {more}", status)
        return report["backends"]["plugin:mine.so"], report["findings"]

    def line_of(self, text):
        return next(i for i, line in enumerate((self.folder / "mine.c").read_text().splitlines(), 1) if text in line)


class SearchTest(PluginTest):
    def test_an_exact_size_is_found_and_named(self):
        self.build("if (count == 7919) memset(out + 5, 7, 4);", TRACED)
        _, findings = self.fuzz(20000)
        self.assertEqual({tuple(finding["case"]["expect"]["shape"]) for finding in findings}, {(7919,)})
        self.assertIn("has exactly 7,919 elements", findings[0]["condition"])
        self.run_program(f"fuzz {RUN} --cases 20000 --baseline known.json --update-baseline")
        self.run_program(f"fuzz {RUN} --cases 20000 --baseline known.json")

    def test_a_constant_is_put_into_the_data(self):
        self.build("int bits = 0; if (count > 0) memcpy(&bits, out, 4); if (bits == 0x51ce7ec5) out[0] = 0;", TRACED)
        self.assertIn("c57ece51", self.fuzz(5000)[1][0]["case"]["data"]["hex"])

    def test_paths_alone_lead_to_a_threshold(self):
        code = "*call->paths = count > 2749 ? 2 : 1; if (count == 2750) memset(out, 7, 4);"
        self.write("paths.h", 'static const char* const kPaths[] = {"small", "large", 0};\n')
        self.build(code, "-include", "paths.h", declarations=".paths = kPaths,")
        self.assertEqual(self.fuzz(200000)[1][0]["case"]["shape"], [2750])

    def test_a_backend_with_neither_has_no_search(self):
        self.assertNotIn("search", self.report_of("fuzz --backend numpy --op slice --cases 1500")["backends"]["numpy"])

    def test_a_failure_that_only_the_search_meets_still_counts(self):
        code = 'if (count == 7919 && mkdir("once", 0700) == 0) memset(out, 7, 4);'
        self.build(code, TRACED, "-include", "sys/stat.h")
        backend, findings = self.fuzz(20000)
        self.assertEqual((backend["findings"], findings[0]["confirmed"]), (1, False))

    def test_jobs_and_shards_change_no_case_and_the_report_names_what_was_never_reached(self):
        self.build('if (x->ndim == 77) {\n  getenv("never");\n  abort();\n}', TRACED)
        one, _ = self.fuzz(12000, 0, "--jobs 1")
        self.assertEqual(one, self.fuzz(12000, 0, "--jobs 3")[0])
        self.assertGreater(one["search"]["kept"], 10)
        self.assertLess(one["blocks"]["reached"], one["blocks"]["all"])
        self.assertIn(f"mine.c:{self.line_of('never')}", " ".join(one["never_reached"]["code"]))
        for shard in (1, 2):
            self.run_program(f"fuzz {RUN} --cases 12000 --shard {shard}/2 --report {shard}.json")
        self.assertEqual(self.report_of("merge 1.json 2.json")["backends"]["plugin:mine.so"], one)

    def test_kept_cases_start_the_next_search(self):
        self.build('if (count == 7919) memset(out, 7, getenv("NEVER") != NULL);', TRACED)
        self.write_cases("kept.jsonl", slice_case("onnx", [2], {"starts": [0], "ends": [1]}, id="mine"))
        self.fuzz(20000, 0, "--keep kept.jsonl")
        self.assertEqual(self.cases_in("kept.jsonl")[0]["id"], "mine")
        self.build("if (count == 7919) memset(out, 7, 4);", TRACED)
        self.fuzz(500, 0)
        self.fuzz(500, 1, "--keep kept.jsonl")
        self.write("kept.jsonl", "{broken")
        self.assertIn("kept.jsonl:1", self.run_program(f"fuzz {RUN} --cases 500 --keep kept.jsonl", 2))
        self.assertEqual((self.folder / "kept.jsonl").read_text(), "{broken")


class HugeTest(PluginTest):
    def replay(self, status):
        self.write_cases("huge.jsonl", HUGE, slice_case("onnx", [2], {"starts": [0], "ends": [1]}))
        return self.report_of("replay huge.jsonl --backend plugin:mine.so", status)

    def test_an_offset_that_wraps_is_found_and_traced(self):
        self.build("if (count > 0) out[0] = in[(uint32_t)first];", declarations=DENSE)
        finding = self.fuzz(10000)[1][0]
        self.assertIn("2^32", finding["condition"])
        self.assertRegex(finding["evidence"]["got"], r"input\[")

    def test_a_backend_that_copies_its_input_gets_no_huge_one(self):
        copy = (
            "volatile char* all = malloc(inputs * 4 + 1); memcpy((char*)all, in, inputs * 4); all[0]; free((char*)all);"
        )
        for code in (copy, f"if (inputs > 1 << 28) {{ {copy} }}", "for (volatile int64_t i = 0; i < inputs; ++i) {}"):
            self.build(code, declarations=DENSE)
            backend = self.replay(0)["backends"]["plugin:mine.so"]
            self.assertEqual((backend["pass"], backend["unsupported"]), (1, 1), code)

    def test_a_page_that_is_not_selected_has_its_data_and_is_checked(self):
        self.build("static int calls; if (inputs > 1 << 28 && calls++ == 0 && ((int*)in)[99999] == 0) abort();")
        self.assertEqual(self.replay(0)["backends"]["plugin:mine.so"]["pass"], 2)
        self.build("if (inputs > 1 << 28) memset((float*)in + 99999, 7, 4);")
        self.assertEqual(self.replay(1)["findings"][0]["symptom"], "changed its input")

    def test_a_write_beside_the_slice_of_a_huge_target_is_a_wrong_element(self):
        self.write(
            "mine.py",
            "DIALECTS = ['numpy']\ndef assign(case, x, value):\n    index = eval('__import__(\"numpy\").s_[' + "
            "case['args']['index'] + ']')\n    x[index] = value\n    if x.size > 2**32: x.flat[5] = 7\n",
        )
        self.write_cases(
            "in.jsonl", slice_case("numpy", [3, 2**31], {"index": "2, 4:6", "value_shape": [2]}, op="assign")
        )
        (finding,) = self.report_of("replay in.jsonl --backend py:mine.py --report page.html", 1)["findings"]
        self.assertEqual(finding["symptom"], "wrong element")
        self.assertIn("outside the slice, such as target[", finding["evidence"]["wrong"])
        self.assertIn("too large to mark", (self.folder / "page.html").read_text())

    def test_a_sparse_call_that_could_have_been_dense_and_is_not_judged_leaves_the_run_incomplete(self):
        self.build('if (inputs > 1 << 26) return (slicecheck_result){SLICECHECK_NOT_JUDGED, "no memory"};')
        self.replay(0)
        cases = (slice_case("onnx", [size], {"starts": [0], "ends": [1]}) for size in (2**27, 2))
        self.write_cases("large.jsonl", *cases)
        self.run_program("replay large.jsonl --backend plugin:mine.so", 3)

    def test_a_huge_case_that_uses_much_is_refused(self):
        self.write_cases("all.jsonl", {**HUGE, "args": {"starts": [0], "ends": [1]}})
        self.assertIn("the limit is 2 GiB", self.run_program("replay all.jsonl --backend simd", 2))
        self.write_cases("huge.jsonl", HUGE)
        for command in ("export --out bundle", "bench --backend simd", "model"):
            self.assertIn("2 GiB", self.run_program(f"{command} huge.jsonl", 2))
        self.assertIn("5,368,709,135", self.run_program("explain huge.jsonl"))


class StrayReadTest(PluginTest):
    def finding(self, code, *flags, case=None):
        self.build(code, *flags)
        self.write_cases("case.jsonl", case or slice_case("onnx", [3], {"starts": [0], "ends": [3]}))
        return self.report_of("replay case.jsonl --backend plugin:mine.so", 1)["findings"][0]

    def test_a_right_kernel_is_clean_under_the_sanitizers(self):
        self.build("", "-fsanitize=address,undefined", TRACED)
        self.assertGreater(self.fuzz(3000, 0)[0]["coverage"]["features"]["element-past-2^32"], 0)

    def test_a_read_within_the_last_block_is_reported(self):
        finding = self.finding(
            "if (count == 3) ((volatile char*)in)[11 + ((uintptr_t)in % 32 == 0)];", "-fsanitize=address"
        )
        self.assertEqual((finding["kind"], finding["symptom"]), ("out-of-bounds", "outside the input"))
        self.assertIn("READ of size 1", finding["evidence"]["report"])
        self.assertIn(f"mine.c:{self.line_of('volatile char')}", finding["evidence"]["stack"])

    def test_so_is_a_read_past_the_kernels_own_buffer(self):
        finding = self.finding("volatile char* own = calloc(3, 1); own[count]; free((char*)own);", "-fsanitize=address")
        self.assertEqual(finding["symptom"], "AddressSanitizer: heap-buffer-overflow in a read")

    def test_undefined_behaviour_ends_the_call(self):
        finding = self.finding("volatile int big = INT32_MAX; big += (int)count;", "-fsanitize=undefined")
        self.assertEqual(finding["symptom"], f"UndefinedBehaviorSanitizer at mine.c:{self.line_of('INT32_MAX')}")
        self.assertIn("signed integer overflow", finding["evidence"]["report"])

    def test_a_read_past_a_list_needs_no_sanitizer(self):
        finding = self.finding("((volatile const int64_t*)args->begin.data)[entries];")
        self.assertEqual(finding["symptom"], "outside a list of arguments")


if __name__ == "__main__":
    unittest.main()
