// The harness sends one byte with a worker's socket attached. The helper answers with a line that holds the worker's
// process id, and later with one that holds its wait status.
#include "harness/worker/fork_server.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "harness/worker/library.h"

namespace slicecheck {
namespace {

constexpr int kStartMilliseconds = 120'000, kStopMilliseconds = 1000;
constexpr rlim_t kWantedDescriptors = 16384;

// A message of one byte, with room for one descriptor.
struct Envelope {
  Envelope() = default;
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  char byte = 0;
  iovec body{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &body, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

void send_descriptor(int socket, int fd) {
  Envelope envelope;
  cmsghdr* part = CMSG_FIRSTHDR(&envelope.header);
  *part = {CMSG_LEN(sizeof fd), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(part), &fd, sizeof fd);
  TEMP_FAILURE_RETRY(sendmsg(socket, &envelope.header, MSG_NOSIGNAL));  // the answer, or its lack, tells how it went
}

// -1 once the peer has closed.
int receive_descriptor(int socket) {
  Envelope envelope;
  int fd = -1;
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.header, 0)) == 1 && CMSG_FIRSTHDR(&envelope.header) != nullptr)
    std::memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&envelope.header)), sizeof fd);
  return fd;
}

}  // namespace

Descriptor lifted(int fd) {
  const Descriptor low(checked(fd, "starting a worker"));
  return Descriptor(checked(fcntl(low.get(), F_DUPFD_CLOEXEC, kWorkerSharedResults + 1), "starting a worker"));
}

ForkServer::ForkServer(std::vector<std::string> command, int shared_results, int output)
    : command_(std::move(command)), shared_results_(shared_results), output_(output) {
  // Each backend of each job takes eight descriptors, and the usual soft limit is 1,024.
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= kWantedDescriptors) return;
  files.rlim_cur = std::min(kWantedDescriptors, files.rlim_max);
  setrlimit(RLIMIT_NOFILE, &files);
}

void ForkServer::start_helper() {
  auto [control, far_end] = make_channel();
  control_ = std::move(control);
  const Descriptor no_input = lifted(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const int output = output_ >= 0 ? output_ : STDERR_FILENO;
  try {
    helper_ = spawn(command_,
                    {{no_input.get(), STDIN_FILENO},
                     {output, STDERR_FILENO},
                     {output, STDOUT_FILENO},
                     {lifted(dup(far_end.get())).get(), kWorkerSocket},
                     {shared_results_, kWorkerSharedResults}},
                    true);
  } catch (const std::system_error& error) {
    throw LoadError(error.what());
  }
  helper_line_.tie(helper_);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
void ForkServer::stop_helper() noexcept {
  if (helper_ == 0) return;
  // Once the socket is closed, an idle helper reaps its last worker and ends, so that the worker's CPU time counts as
  // ours.
  shutdown(control_.descriptor(), SHUT_WR);
  if (worker_ == 0) control_.receive(kStopMilliseconds);
  kill(-helper_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(std::exchange(helper_, 0), &status_, 0));
}

Channel ForkServer::start_worker() {
  for (bool retry = helper_ != 0;; retry = false) {  // a helper may have died since it was last used
    if (helper_ == 0) start_helper();
    auto [channel, far_end] = make_channel();
    send_descriptor(control_.descriptor(), far_end.get());
    if (const std::optional<std::string> line = control_.receive(kStartMilliseconds)) worker_ = std::stoi(*line);
    ended_ = worker_ <= 0;
    if (ended_) {
      worker_ = 0;
      stop_helper();
    } else {
      worker_line_.tie(worker_);
    }
    if (!ended_ || !retry) return std::move(channel);
  }
}

bool ForkServer::read_status(int milliseconds) {
  if (ended_) return true;
  const std::optional<std::string> line = control_.receive(milliseconds);
  if (line) status_ = std::stoi(*line);
  if (control_.closed()) stop_helper();
  return ended_ = line || control_.closed();
}

bool ForkServer::worker_has_ended() { return read_status(0); }

void ForkServer::signal_worker(int signal) const noexcept {
  if (worker_ != 0 && helper_ != 0) kill(-worker_, signal);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
int ForkServer::stop_worker() noexcept {
  if (worker_ != 0 && helper_ != 0) {
    kill(-worker_, SIGKILL);
    kill(worker_, SIGKILL);  // in case the backend has left its group
    read_status(-1);
  }
  worker_ = 0;
  return status_;
}

void become_worker(const std::function<pid_t()>& fork_process) {
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  const auto answer = [](int number) {
    const std::string line = std::to_string(number) + "\n";
    if (send(kWorkerSocket, line.data(), line.size(), MSG_NOSIGNAL) < 0) _exit(0);
  };
  // The last worker is reaped only at the next request, so that its id cannot be reused while the harness may signal
  // it.
  for (pid_t worker = 0;;) {
    Descriptor socket(receive_descriptor(kWorkerSocket));
    if (worker > 0) TEMP_FAILURE_RETRY(waitpid(worker, nullptr, 0));
    if (socket.get() < 0) _exit(0);
    worker = fork_process();
    if (worker < 0) _exit(1);
    setpgid(worker, 0);
    if (worker == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup3(socket.get(), kWorkerSocket, O_CLOEXEC);
      fcntl(kWorkerSharedResults, F_SETFD, FD_CLOEXEC);
      return;
    }
    socket = Descriptor();
    answer(worker);
    siginfo_t info{};
    TEMP_FAILURE_RETRY(waitid(P_PID, worker, &info, WEXITED | WNOWAIT));
    answer(info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0) : W_EXITCODE(0, info.si_status));
  }
}

}  // namespace slicecheck
