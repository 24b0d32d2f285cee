// Flags, barriers, buffers and queues.
#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {

void set_flag(Site site, Event event, int id) {
  Machine& machine = enter({"SetFlag", site});
  if (machine.keeps_sync()) machine.pipes.set(event, id, machine.call);
}

void wait_flag(Site site, Event event, int id) {
  Machine& machine = enter({"WaitFlag", site});
  if (machine.keeps_sync()) machine.pipes.wait(event, id);
}

void barrier(Site site, std::optional<Pipe> pipe) {
  Machine& machine = enter({"PipeBarrier", site});
  if (pipe == Pipe::kS) fail(Rule::kRange, "PIPE_S takes no barrier");
  if (!machine.keeps_sync()) return;
  if (pipe) {
    machine.pipes.drain(*pipe);
  } else {
    machine.pipes.drain_all();
  }
}

int fetch_event_id(Site site, Event event) { return enter({"FetchEventID", site}).pipes.free_id(event); }

int reserve_event_id(Site site, Event event) { return enter({"AllocEventID", site}).pipes.reserve_id(event); }

void release_event_id(Site site, Event event, int id) { enter({"ReleaseEventID", site}).pipes.release_id(event, id); }

void open_pipe(Site site, void* pipe) { enter({"TPipe", site}).buffers.open(pipe); }

// NOLINTNEXTLINE(bugprone-exception-escape): a TPipe exists only while a machine is running
void close_pipe(void* pipe) noexcept {
  Machine& machine = running();
  machine.call = {"~TPipe", {}};
  try {
    machine.buffers.close(pipe);
  } catch (const Fault&) {
    machine.deferred = std::current_exception();
  }
}

void reset_pipe(Site site, void* pipe) { enter({"Reset", site}).buffers.release(pipe); }

void claim_buffers(const Call& call, const void* pipe) {
  Machine& machine = running();
  machine.call = call;
  machine.buffers.claim(pipe);
}

void* current_pipe() { return running().buffers.pipe(); }

Local init_scratch(Site site, int64_t bytes) { return enter({"InitBuffer", site}).buffers.add_scratch(bytes); }

int init_queue(Site site, Event filled, int depth, int buffers, int64_t bytes) {
  return enter({"InitBuffer", site}).buffers.add_queue(filled, depth, buffers, bytes);
}

Local alloc_tensor(Site site, int queue) {
  Machine& machine = enter({"AllocTensor", site});
  return machine.buffers.allocate(queue, machine.keeps_sync());
}

void enqueue(Site site, int queue, Local tensor) {
  Machine& machine = enter({"EnQue", site});
  machine.buffers.enqueue(queue, tensor, machine.call, machine.keeps_sync());
}

Local dequeue(Site site, int queue) {
  Machine& machine = enter({"DeQue", site});
  return machine.buffers.dequeue(queue, machine.keeps_sync());
}

void free_tensor(Site site, int queue, Local tensor) {
  Machine& machine = enter({"FreeTensor", site});
  machine.buffers.free(queue, tensor, machine.call, machine.keeps_sync());
}

}  // namespace slicecheck::ascend_sim::detail
