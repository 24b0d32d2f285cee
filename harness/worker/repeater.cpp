#include "harness/worker/repeater.h"

#include "harness/casefile/case_json.h"
#include "harness/execute/judge.h"
#include "harness/generate/admit.h"
#include "harness/worker/stopwatch.h"

namespace slicecheck {

Repeater::Repeater(const slicecheck_backend& backend, const Case& c, const std::string& stage_path, int threads)
    : entry_(backend.*kEntryPoints[ordinal(c.call.op)].function),
      stage_(Answer(c, reference::resolve(c.call), false), stage_path) {
  const Call call = admit(capabilities_of(backend), c, reference::resolve(c.call)).translation.value_or(c.call);
  call_text_ = case_text({call});
  const Inputs inputs = inputs_of(call);
  call_ =
      &abi_.prepare(call, inputs, stage_.input(), stage_.input() + inputs.tensor_elements * width_bytes(call.dtype));
  call_->host = this;
  call_->threads = threads;
  call_->prepared = &prepared_;
  call_->make_output = [](const slicecheck_call* self, int32_t, int32_t, const int64_t*) -> void* {
    return static_cast<Repeater*>(self->host)->stage_.output();
  };
  call_->case_json = [](const slicecheck_call* self) { return static_cast<Repeater*>(self->host)->call_text_.c_str(); };
}

std::vector<double> Repeater::take_turn(int mode, Heartbeat& heartbeat) {
  uint64_t paths = 0;
  slicecheck_model model{};
  call_->paths = &paths;
  call_->model = &model;
  call_->mode = heartbeat.mode = mode;
  int32_t statuses = SLICECHECK_DONE;
  ++heartbeat.beats;
  prepared_ = {};
  if (may_prepare_) statuses |= entry_(call_).status;
  may_prepare_ = is_prepared();
  const std::vector<double> samples =
      is_prepared() ? slicecheck::take_turn([call = prepared_] { call.run(call.context, call.input, call.output); })
                    : slicecheck::take_turn([&, entry = entry_, call = call_] { statuses |= entry(call).status; });
  ++heartbeat.beats;
  return statuses == SLICECHECK_DONE ? samples : std::vector<double>{};
}

}  // namespace slicecheck
