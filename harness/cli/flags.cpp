#include "harness/cli/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "harness/base/input_error.h"
#include "harness/base/names.h"
#include "harness/base/text.h"
#include "harness/report/forms.h"

namespace slicecheck {
namespace {

// CLI11's own reading takes 010 for eight and lets "nan" through a range check.
template <class Number>
CLI::Option* add_number(CLI::App& app, const std::string& flag, auto& target, Number least, Number most,
                        const std::string& range, const std::string& help) {
  const auto read = [=, &target](const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || *end != '\0' || !(number >= least && number <= most)) {
      throw CLI::ValidationError(flag, "expected " + range + ", found \"" + text + "\"");
    }
    target = number;
  };
  return app.add_option_function<std::string>(flag, read, help)
      ->type_name(std::is_integral_v<Number> ? "N" : "SECONDS");
}

size_t read_name(const std::string& flag, const std::string& typed, std::span<const std::string_view> names) {
  try {
    return look_up(typed, names, flag.substr(2));
  } catch (const InputError& error) {
    throw CLI::ValidationError(flag, error.what());
  }
}

template <class Set>
void add_set(CLI::App& app, const std::string& flag, Set& set, std::span<const std::string_view> names,
             const std::string& help) {
  const auto read = [flag, names, &set](const std::vector<std::string>& list) {
    set.reset();
    for (const std::string& typed : list) set.set(read_name(flag, CLI::detail::trim_copy(typed), names));
  };
  app.add_option_function<std::vector<std::string>>(flag, read, help)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
}

constexpr const char* kReportHelp = "Write a report: .json, .xml (JUnit), .html or .md; repeat it for several";
constexpr const char* kPathHelp = "Case files (.jsonl, .json), folders of them, or - for standard input";

std::string examples_text(const std::string& command, std::initializer_list<std::string_view> examples) {
  std::string text = "Examples:";
  for (const std::string_view words : examples)
    text += fmt::format("\n  {}{}{}", command, words.empty() ? "" : " ", words);
  return text;
}

CLI::App& add_command(CLI::App& app, Options& options, const std::string& name, Command* command, const char* help,
                      std::initializer_list<std::string_view> examples) {
  return *app.add_subcommand(name, help)
              ->footer(examples_text("slicecheck " + name, examples))
              ->callback([&options, command, name] {
                options.command = command;
                options.command_name = name;
              });
}

CLI::Option* add_list(CLI::App& app, const std::string& flag, std::vector<std::string>& list, const std::string& type,
                      const std::string& help) {
  return app.add_option(flag, list, help)->allow_extra_args(false)->type_name(type);
}

void add_python(CLI::App& app, Options& options) {
  app.add_option("--python", options.python, "The Python interpreter (default: python3 if it has NumPy, else our own)")
      ->type_name("PATH");
}

void add_scope_options(CLI::App& app, Options& options) {
  const auto read_op = [&](const std::string& typed) {
    options.scope.op = static_cast<Op>(read_name("--op", typed, reference::kOpNames));
  };
  app.add_option_function<std::string>("--op", read_op,
                                       fmt::format("Only one of {}", fmt::join(reference::kOpNames, ", ")))
      ->type_name("NAME");
  add_set(app, "--dialect", options.scope.dialects, reference::kDialectNames,
          fmt::format("Only these of {}", fmt::join(reference::kDialectNames, ", ")));
  add_set(app, "--dtype", options.scope.dtypes, reference::kDtypeNames, "Only these dtypes");
}

void add_backend_options(CLI::App& app, Options& options, const std::string& default_backends) {
  add_list(app, "--backend", options.backends, "NAME",
           "One that `backends` lists, plugin:FILE.so, py:FILE.py or ascend-op:DIR; repeat it for several (default: " +
               default_backends + ")");
  add_list(app, "--mode", options.modes, "NAME",
           "Run only this mode of the backends that have it; repeat it for several");
  add_list(app, "--report", options.reports, "FILE", kReportHelp);
  add_scope_options(app, options);

  add_number<double>(app, "--timeout", options.timeout_seconds, 0.01, 1e6, "0.01 to 1000000 seconds",
                     "How long one call may take (default: 10)");
  add_number<double>(app, "--memory", options.memory_gib, 0.01, 1e6, "0.01 to 1000000 GiB",
                     "How many GiB one call may take, beyond its tensors (default: 2)");
  add_python(app, options);
  app.add_flag("--verbose", options.verbose, "Show what backends print");
}

std::pair<uint64_t, uint64_t> read_shard(const std::string& text) {
  constexpr uint64_t kMostShards = 10'000;
  uint64_t number = 0, count = 0;
  const char* const end = text.data() + text.size();
  const char* const slash = std::from_chars(text.data(), end, number).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, count).ptr != end || number < 1 || number > count ||
      count > kMostShards) {
    throw CLI::ValidationError(
        "--shard",
        fmt::format("expected I/N, where I is from 1 to N and N is at most {}, found {:?}", kMostShards, text));
  }
  return {number, count};
}

void add_gate_options(CLI::App& app, Options& options) {
  CLI::Option* baseline =
      app.add_option("--baseline", options.baseline, "Waive the known faults in this file")->type_name("FILE");
  CLI::Option* update = app.add_flag("--update-baseline", options.update_baseline,
                                     "Add this run's findings to that file, and remove the fixed ones")
                            ->needs(baseline);
  const auto read = [&](const std::string& text) { options.shard = read_shard(text); };
  app.add_option_function<std::string>("--shard", read, "Run only part I of N; `merge` joins their .json reports")
      ->type_name("I/N")
      ->excludes(update);
}

void add_run_options(CLI::App& app, Options& options) {
  add_backend_options(app, options, "simd, ascend-sim, libtorch, eigen");
  app.add_option("--corpus", options.corpus, "Save each shrunk finding in this folder")->type_name("DIR");
  add_number<size_t>(app, "--jobs", options.jobs, 1, 256, "a whole number from 1 to 256",
                     "Batches to run at once (default: one a core, up to 4)");
  add_gate_options(app, options);
}

void add_draw_options(CLI::App& app, Options& options) {
  add_number<uint64_t>(app, "--seed", options.seed, 0, UINT64_MAX, "a whole number from 0 to 2^64 - 1",
                       "The seed of the cases (default: a random one)");
  CLI::Option* near = add_list(app, "--near", options.near, "PATH", "Draw cases near those in this file or folder");
  if (CLI::Option* paths = app.get_option_no_throw("PATH")) near->excludes(paths);
}

void add_fuzz_options(CLI::App& app, Options& options) {
  CLI::Option* cases = add_number<uint64_t>(app, "--cases", options.cases, 1, UINT64_MAX, "a whole number above 0",
                                            "Run this many cases");
  add_number<double>(app, "--time", options.seconds, 0.001, 1e8, "0.001 to 100000000 seconds",
                     "Run for this long (default: 10)")
      ->excludes(cases);
  add_draw_options(app, options);
  CLI::Option* keep = app.add_option("--keep", options.keep,
                                     "Start the search from the cases in this file, and add those that it keeps")
                          ->type_name("FILE.jsonl");
  for (const char* other : {"--near", "--shard", "PATH"}) {
    if (CLI::Option* option = app.get_option_no_throw(other)) keep->excludes(option);
  }
}

// For the commands that write cases, which come from files or are drawn.
void add_stream_options(CLI::App& app, Options& options, const std::string& out_type, const std::string& out_help) {
  app.add_option("PATH", options.paths, std::string(kPathHelp) + " (default: random cases)")->type_name("");
  app.add_option("--out", options.out, out_help)->required()->type_name(out_type);
  add_number<uint64_t>(app, "--cases", options.cases, 1, 1'000'000, "a whole number from 1 to 1000000",
                       "Take this many cases (default: all in the files, or 256 random ones)");
  add_draw_options(app, options);
}

void add_explain(CLI::App& app, Options& options) {
  CLI::App& explain = add_command(app, options, "explain", explain_cases,
                                  "Show a case's rules, its selection, and its spelling in each dialect",
                                  {"2x3x4 '..., None, ::-1'", "found"});
  explain.usage(
      "slicecheck explain PATH...      case files, folders of them, or - for standard input\n"
      "slicecheck explain SHAPE INDEX  such as 4x6 '1:, ::-2'");
  // As a list of positionals, CLI11 would take a word in brackets apart. It gives the words after "--" to `app`.
  explain.allow_extras()->parse_complete_callback([&] { app.allow_extras(); });
  explain.final_callback([&] {
    options.command = explain_cases;
    options.paths = explain.remaining();
    std::ranges::copy(app.remaining(), std::back_inserter(options.paths));
  });
  add_set(explain, "--dtype", options.scope.dtypes, reference::kDtypeNames,
          "Only these dtypes; with a shape, its dtype (default: float32)");
}

void add_case_commands(CLI::App& app, Options& options) {
  add_explain(app, options);

  CLI::App& import = add_command(app, options, "import", import_cases, "Make cases of models and CANN tables",
                                 {"model.onnx --dim batch_size=8 --out model.jsonl"});
  import.add_option("FILE", options.paths, "Models (.onnx, .tflite), tables (.csv), or folders of them")
      ->required()
      ->type_name("");
  import.add_option("--out", options.out, "The case file to write")->required()->type_name("FILE.jsonl");
  add_list(import, "--dim", options.sizes, "NAME=N",
           "The size of a symbolic dimension; a bare N is for all the others (default: sizes at which the model runs)")
      ->delimiter(',');
  import.add_option("--python", options.python, "An interpreter that has onnx or ai-edge-litert")->type_name("PATH");

  CLI::App& record = add_command(app, options, "record", record_answers, "Store one backend's answers as `expect`",
                                 {"--backend onnxruntime --dialect onnx --seed 1 --out answers.jsonl"});
  add_stream_options(record, options, "FILE.jsonl", "The case file to write");
  add_backend_options(record, options, "");
  record.remove_option(record.get_option("--report"));
  record.get_option("--backend")
      ->required()
      ->description("One that `backends` lists, plugin:FILE.so, py:FILE.py or ascend-op:DIR");

  CLI::App& send = add_command(app, options, "export", export_cases, "Write cases and their inputs as .npy files",
                               {"--dialect tf --cases 500 --out bundle"});
  add_stream_options(send, options, "DIR", "A new or empty folder");
  add_scope_options(send, options);

  CLI::App& judge = add_command(app, options, "judge", judge_device, "Judge the outputs of exported cases",
                                {"bundle --name board --report board.html"});
  judge.add_option("DIR", options.paths, "The folder that `export` wrote")->required()->expected(1)->type_name("");
  judge.add_option("--outputs", options.outputs, "Where the outputs are (default: beside the inputs)")
      ->type_name("DIR");
  judge.add_option("--name", options.backends, "The device's name in reports (default: device)")
      ->expected(1)
      ->allow_extra_args(false)
      ->type_name("NAME");
  judge.add_option("--corpus", options.corpus, "Save each finding in this folder")->type_name("DIR");
  add_list(judge, "--report", options.reports, "FILE", kReportHelp);
  add_scope_options(judge, options);
  for (CLI::App* command : {&send, &judge}) {
    add_python(*command, options);
    command->footer(
        command->get_footer() +
        "\n\nEach case has a folder with case.json and input.npy. The device's answer goes there too, as one of\n"
        "output.npy, rejected.txt, unsupported.txt, crash.txt and timeout.txt.");
  }
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  options.program = argv[0];
  CLI::App app("Checks kernels that slice, fill and assign tensors against a reference and each other.", "slicecheck");
  app.set_version_flag("--version", version_text());
  app.require_subcommand(0, 1);
  app.footer(
      examples_text("slicecheck", {"fuzz --time 10", "fuzz --backend py:mine.py --corpus found --report report.html",
                                   "replay found --backend py:mine.py", "explain 4x6 '1:, ::-2'"}) +
      "\n\nExit status: 0 all was judged, and conforms or is known; 1 findings; 2 a usage or input error;\n"
      "3 no finding, but the run is incomplete; 130 no finding, but a signal ended the run.");
  app.get_formatter()->enable_footer_formatting(false);

  CLI::App& fuzz = add_command(app, options, "fuzz", run_campaign, "Run random cases",
                               {"--backend plugin:mine.so --dialect onnx --dtype fp16,bf16 --time 30",
                                "--backend py:mine.py --baseline known.json --update-baseline",
                                "--backend py:mine.py --baseline known.json --seed 1 --cases 200000 --report junit.xml",
                                "--seed 1 --cases 1000000 --shard 2/4 --report shard-2.json"});
  add_run_options(fuzz, options);
  add_fuzz_options(fuzz, options);

  CLI::App& replay =
      add_command(app, options, "replay", replay_cases, "Run the cases in files", {"corpus --backend py:mine.py"});
  replay.add_option("PATH", options.paths, kPathHelp)->required()->type_name("");
  add_run_options(replay, options);
  CLI::Option* in_process = replay.add_flag("--in-process", options.in_process,
                                            "Call one backend once a case, in this process, where pdb and gdb work");
  for (const char* other : {"--report", "--baseline", "--corpus", "--shard"}) in_process->excludes(other);

  CLI::App& compare =
      add_command(app, options, "compare", run_campaign, "Show backends side by side, by dialect and by dtype",
                  {"--backend simd --backend libtorch --cases 20000 --report matrix.html"});
  compare.add_option("PATH", options.paths, std::string(kPathHelp) + " (default: random cases)")->type_name("");
  add_run_options(compare, options);
  add_fuzz_options(compare, options);

  CLI::App& exhaust =
      add_command(app, options, "exhaust", run_campaign, "Run every case of a small scope, and say what that proves",
                  {"--backend py:mine.py --max-side 2"});
  add_run_options(exhaust, options);
  add_number<int64_t>(exhaust, "--max-rank", options.max_rank, 0, 4, "a whole number from 0 to 4",
                      "The greatest rank, and number of entries (default: 2)");
  add_number<int64_t>(exhaust, "--max-side", options.max_side, 1, 16, "a whole number from 1 to 16",
                      "The longest dimension (default: 3)");

  CLI::App& sweep =
      add_command(app, options, "sweep", run_campaign, "Run one row at every length, width, step and alignment",
                  {"--backend plugin:mine.so --max-length 70"});
  add_run_options(sweep, options);
  add_number<int64_t>(sweep, "--max-length", options.max_length, 1, 8192, "a whole number from 1 to 8192",
                      "The longest row, in elements (default: 130)");
  add_number<int64_t>(sweep, "--max-step", options.max_step, 1, 64, "a whole number from 1 to 64",
                      "The longest step (default: 17)");

  CLI::App& model =
      add_command(app, options, "model", model_costs, "Show what cases would cost on a device, by a simulator's model",
                  {"cases.jsonl --mode a2"});
  model.add_option("PATH", options.paths, kPathHelp)->required()->type_name("");
  add_backend_options(model, options, "ascend-sim");
  model.get_option("--report")->description("Write a report (.json)");

  CLI::App& bench = add_command(app, options, "bench", run_benchmark, "Time backends beside memcpy and memset",
                                {"--threads 2 --report chart.svg"});
  bench.add_option("PATH", options.paths, std::string(kPathHelp) + " (default: built-in workloads)")->type_name("");
  add_backend_options(bench, options, "simd, libtorch, eigen, simd-prepared, compiled");
  bench.get_option("--report")->type_name("FILE")->description("Write a report (.json) or a chart (.svg)");
  add_number<int>(bench, "--threads", options.threads, 1, 256, "a whole number from 1 to 256",
                  "How many threads each backend may use (default: 1)");
  add_number<int64_t>(bench, "--grow", options.growth, 2, 1000, "a whole number from 2 to 1000",
                      "Also time each workload at this many times its size");

  CLI::App& merge = add_command(app, options, "merge", merge_reports, "Join the reports of a run's shards",
                                {"shard-*.json --report all.json --report all.html"});
  merge.add_option("REPORT", options.paths, "The .json report of each shard")->required()->type_name("");
  add_list(merge, "--report", options.reports, "FILE", kReportHelp);

  CLI::App& diff = add_command(app, options, "diff", diff_reports,
                               "List what is new, worse and fixed between two reports", {"before.json after.json"});
  diff.add_option("REPORT", options.paths, "The older .json report, and the newer")
      ->required()
      ->expected(2)
      ->type_name("");
  add_list(diff, "--report", options.reports, "FILE.json", "Write the lists");

  add_case_commands(app, options);
  add_command(app, options, "backends", list_backends, "List the built-in backends", {""});
  add_command(app, options, "install", install_runtimes, "Install runtimes, pinned, into the user's cache folder",
              {"onnxruntime openvino"})
      .add_option("NAME", options.backends, "Runtimes that `backends` lists")
      ->required()
      ->type_name("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    app.exit(answered);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    std::string_view message = error.what();
    if (message.starts_with(app.get_name() + ": ")) message.remove_prefix(app.get_name().size() + 2);
    throw UsageError(printable(std::string(message)) + "\nRun with --help for the commands and options.");
  }
  if (app.get_subcommands().empty()) throw UsageError("a command is needed\n\n" + app.help());
  if (exhaust) options.sequence_kind = SequenceSpec::Kind::kSmallScope;
  if (sweep) options.sequence_kind = SequenceSpec::Kind::kSweep;
  options.compares = compare.parsed();
  return options;
}

}  // namespace slicecheck
