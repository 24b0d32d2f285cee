// What the public calls that prepare have in common.
#pragma once

#include <slicecheck/kernels_c.h>

#include <new>
#include <type_traits>

#include "impl/api/arguments.h"
#include "impl/cpu/prepared.h"

namespace slicecheck::impl::api {

static_assert(sizeof(cpu::Prepared) <= sizeof(sck_prepared::state) && alignof(cpu::Prepared) <= alignof(sck_prepared) &&
              std::is_trivially_copyable_v<cpu::Prepared>);

// `prepare` fills in a cpu::Prepared, and returns its entry.
template <class Prepare>
sck_status prepare_in(sck_prepared* prepared, Prepare prepare) {
  if (prepared == nullptr) return {SCK_BAD_OUTPUT, "the prepared call is null"};
  prepared->run = prepare(*new (prepared->state) cpu::Prepared);
  return kDone;
}

inline sck_status prepare_copy(const Plan& plan, const CheckedPool& threads, sck_prepared* prepared) {
  return prepare_in(prepared, [&](cpu::Prepared& state) { return cpu::prepare_copy(plan, state, threads.get()); });
}

}  // namespace slicecheck::impl::api
