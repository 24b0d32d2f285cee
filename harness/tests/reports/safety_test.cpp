// No failure loses a file or leaves a process.
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <thread>

#include "harness/base/files.h"
#include "harness/campaign/corpus_files.h"
#include "harness/tests/program.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

const std::string kQuick = "slicecheck fuzz --backend reference --cases 10 --jobs 1 ";
// If this is not refused before it starts, `timeout` ends it with another status.
const std::string kEndless = "timeout -s KILL 60 slicecheck fuzz --backend reference --time 1000 --jobs 1 ";
const std::string kFaulty = "FAULT=tail slicecheck fuzz --backend \"$PLANTED\" --jobs 1 ";

// Runs the script with mounts of its own.
Ran with_mounts(const Scratch& scratch, const std::string& script) {
  scratch.write("script", script);
  if (scratch.shell("mkdir disk && unshare -rm mount -t tmpfs none disk").status != 0)
    SKIP("this user may not have a mount namespace");
  return scratch.shell("unshare -rm bash script");
}

TEST_CASE("a report path that cannot be written is refused before the run") {
  const auto [setup, path, words] = GENERATE(table<std::string, std::string, std::string>({
      {"mkdir r.xml", "r.xml", "is a folder"},
      {"touch file", "file/r.md", "Not a directory"},
      {"ln -s gone/r.html r.html", "r.html", "cannot write in gone"},
      {"ln -s r.json r.json", "r.json", "symbolic links"},
      {"true", std::string(300, 'r') + ".json", "too long"},
      {"true", "''", "the ending"},
      {"mkdir d && chmod 555 d", "d/r.json", "cannot write in d: Permission denied"},
      {"touch r.json && chmod 444 r.json", "r.json", "is read-only"},
      {"echo [] >r.json", "./r.json --near r.json", "is an input"},
      {"mkdir -p d/e && echo [] >d/e/case.json", "d/e/case.json --near d/", "is an input"},
  }));
  CAPTURE(setup);
  const Scratch scratch;
  // Without its capabilities, root is held to permissions like anyone.
  const std::string plain = geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override " : "";
  const Ran ran = scratch.shell(setup + " && " + plain + kEndless + "--report " + path);
  CHECK(ran.status == 2);
  CHECK(ran.out.empty());
  CHECK_THAT(ran.err, ContainsSubstring(words));
}

TEST_CASE("a full or read-only disk is refused before the run") {
  const auto [setup, option, words] = GENERATE(table<std::string, std::string, std::string>({
      {"cat /dev/zero >disk/filler", "--report disk/r.html", "cannot write in disk: No space left"},
      {"cat /dev/zero >disk/filler", "--corpus disk", "cannot write in disk: No space left"},
      {"mount -o remount,ro disk", "--corpus disk", "Read-only file system"},
  }));
  const Ran ran = with_mounts(Scratch(), "mount -t tmpfs -o size=64k none disk; echo old >disk/r.html\n" + setup +
                                             "\n" + kEndless + option + "; echo $?; cat disk/r.html");
  CHECK(ran.out == "2\nold\n");
  CHECK_THAT(ran.err, ContainsSubstring(words));
}

TEST_CASE("a disk that fills during the write keeps the old report, and the results are still printed") {
  const Ran ran = with_mounts(Scratch(), "mount -t tmpfs -o nr_blocks=2 none disk; echo old >disk/r.html\n" + kQuick +
                                             "--report disk/r.html; echo $?; ls -A disk; cat disk/r.html");
  CHECK(ran.out.ends_with("no findings\n2\nr.html\nold\n"));
  CHECK_THAT(ran.err, ContainsSubstring("cannot write disk/r.html: No space left"));
}

TEST_CASE("a file that cannot be replaced stays as it is, and the results are still printed") {
  const Ran ran = with_mounts(Scratch(), "echo old >disk/r.html; mount --bind disk/r.html disk/r.html\n" + kQuick +
                                             "--report disk/r.html; echo $?; ls -A disk; cat disk/r.html");
  CHECK(ran.out.ends_with("no findings\n2\nr.html\nold\n"));
  CHECK_THAT(ran.err, ContainsSubstring("cannot write disk/r.html: Device or resource busy"));
}

TEST_CASE("a limit on file sizes keeps the old file, and leaves no draft") {
  const Scratch scratch;
  const fs::path file = scratch.write("file", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1 << 20, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  CHECK_THROWS_WITH(write_whole(file, std::string(2 << 20, 'x')), ContainsSubstring("File too large"));
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(read_file(file) == "old");
  CHECK(std::distance(fs::directory_iterator(file.parent_path()), {}) == 1);
}

TEST_CASE("a link stays a link, an old file keeps its permissions, and a new one follows the umask") {
  const Ran ran = Scratch().shell(
      "umask 027; mkdir d; touch d/old; chmod 604 d/old; ln -s old d/link; ln -s d/link a.md; ln -s d/new b.md; " +
      kQuick + "--report a.md --report b.md >log; stat -c '%a %F' a.md b.md d/old d/new");
  CHECK(ran.out == "777 symbolic link\n777 symbolic link\n604 regular file\n640 regular file\n");
}

TEST_CASE("a pipe and standard output are written to, and not replaced") {
  const Scratch scratch;
  const Ran ran =
      scratch.shell("mkfifo pipe.md; ln -s /dev/stdout out.md; timeout 60 cat pipe.md >got & echo before; " + kQuick +
                    "--report pipe.md --report out.md; wait; test -p pipe.md");
  CHECK(ran.status == 0);
  CHECK_THAT(read_file(scratch / "got"), ContainsSubstring("Passed"));
  CHECK(ran.out.starts_with("before\n" + read_file(scratch / "got")));
  CHECK(ran.out.ends_with("no findings\n"));
}

TEST_CASE("while two write one file, a reader sees only whole texts") {
  const Scratch scratch;
  const std::string one(100'000, 'a'), other(50'000, 'b');
  const fs::path file = scratch.write("file", one);
  std::atomic<int> writing = 2;
  const auto write = [&](const std::string& text) {
    for (int i = 0; i < 30; ++i) write_whole(file, text);
    --writing;
  };
  const std::jthread first(write, one), second(write, other);
  int torn = 0;
  while (writing > 0) {
    const std::string text = read_file(file);
    torn += text == one || text == other ? 0 : 1;
  }
  CHECK(torn == 0);
}

TEST_CASE("a run withdraws its own case from a corpus, unless another run has found it too") {
  const Scratch scratch;
  const std::string run = kFaulty + "--cases 2000 --seed 1 --corpus ";
  REQUIRE(scratch.shell(run + "first").status == 1);
  const fs::path found = *fs::directory_iterator(scratch / "first"), file = scratch / "shared" / found.filename();
  fs::create_directory(scratch / "shared");
  REQUIRE(save_in_corpus(file, read_file(found)));
  const bool shared = GENERATE(false, true);
  if (shared) CHECK_THAT(scratch.shell(run + "shared").out, ContainsSubstring(found.filename()));
  withdraw_from_corpus(file);
  CHECK(fs::exists(file) == shared);

  CHECK_FALSE(save_in_corpus(found, "other text"));
  withdraw_from_corpus(found);
  CHECK(read_file(found).starts_with("{"));
}

TEST_CASE("runs at once in one corpus folder each keep the cases that they name") {
  const Scratch scratch;
  const Ran ran =
      scratch.shell("for seed in 1 2 3; do " + kFaulty + R"(--cases 5000 --seed $seed --corpus found >$seed.log &
    done; wait; for seed in 1 2 3; do
      slicecheck replay $(grep -o 'found/.*json' $seed.log) --backend reference --jobs 1 >log; echo $?
    done; ls -A found | grep -v 'json$')");
  CHECK(ran.out == "0\n0\n0\n");
  CHECK(ran.err.empty());
}

// Kills the run once `ready` holds. Prints how many processes it had, and then those that outlive it.
Ran kill_run(const Scratch& scratch, const std::string& run, const std::string& ready) {
  return scratch.shell(R"(ours() { grep -lsa "RUN_IN=$PWD" /proc/[0-9]*/environ; }
    await() { for _ in $(seq 600); do eval "$1" >/dev/null 2>&1 && return; sleep 0.1; done; }
    RUN_IN=$PWD )" + run +
                       " --time 1000 >log &\nawait '" + ready + R"sh('
    ours | wc -l; kill -9 $!; await '! ours | grep .'; ours)sh");
}

TEST_CASE("kill -9 leaves the old report, whole cases and no process") {
  const Scratch scratch;
  scratch.write("report.json", "[1]");
  const Ran ran = kill_run(scratch, kFaulty + "--corpus found --report report.json", "ls found/*.json");
  CHECK(std::stoi(ran.out) >= 3);
  CHECK_THAT(ran.out, !ContainsSubstring("/proc"));
  CHECK(scratch.report() == Json{1});
  CHECK(scratch.shell("FAULT=tail slicecheck replay found --backend \"$PLANTED\" --jobs 1").status == 1);
}

#ifndef __SANITIZE_ADDRESS__  // that build has no Python backends
TEST_CASE("kill -9 ends a stuck Python backend, and what it has started") {
  const std::string stuck = GENERATE("def slice(case, x): stall()", "stall()", "FORK_SAFE = True\nstall()");
  CAPTURE(stuck);
  const Scratch scratch;
  scratch.write("stuck.py", R"(import subprocess, time
DIALECTS = ["onnx"]
def stall():
    subprocess.Popen(["sh", "-c", "touch ready; exec sleep 200"])
    time.sleep(200)
)" + stuck + "\n");
  const Ran ran = kill_run(scratch, "slicecheck fuzz --backend py:stuck.py --jobs 1 --timeout 200", "test -e ready");
  CHECK(std::stoi(ran.out) >= 3);
  CHECK_THAT(ran.out, !ContainsSubstring("/proc"));
}
#endif

}  // namespace
}  // namespace slicecheck
