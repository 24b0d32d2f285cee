// Lists whose memory is reused.
#include <catch2/catch_test_macros.hpp>
#include <thread>

#include "reference/call.h"

namespace slicecheck::reference {
namespace {

std::vector<Ints> lists_of_each_length() {
  std::vector<Ints> lists;
  for (int64_t length = 0; length < 300; ++length) lists.insert(lists.end(), 20, Ints(length, length));
  return lists;
}

TEST_CASE("lists that reuse memory keep their items apart, and outlive the recycling and its thread") {
  std::vector<Ints> lists = lists_of_each_length();
  std::thread([&] {
    const Recycling recycling;
    for (int round = 0; round < 3; ++round) {
      lists.clear();
      lists = lists_of_each_length();
    }
  }).join();
  CHECK(lists == lists_of_each_length());
}

}  // namespace
}  // namespace slicecheck::reference
