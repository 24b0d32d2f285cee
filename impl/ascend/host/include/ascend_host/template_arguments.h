// ASCENDC_TPL_*: the tiling key picks the arguments of the kernel's template. Only the host needs the lists.
#pragma once

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#ifdef __NPU_ARCH__

#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)

#else

#include "ascend_host/registry.h"

namespace slicecheck::ascend_host {

// `spelled` is ASCENDC_TPL_UI_LIST and values; or one of the other two, a number of ranges, their ends, and values.
std::vector<uint64_t> listed_values(const std::vector<uint64_t>& spelled);

// Each argument has its bits, the first one lowest. All ones if a value is not among those declared.
uint64_t tiling_key(const TemplateArguments& declared, const std::vector<uint64_t>& values);

template <class... Values>
std::vector<uint64_t> numbers(Values... values) {
  return {static_cast<uint64_t>(values)...};
}

}  // namespace slicecheck::ascend_host

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  {#name, bits, true, slicecheck::ascend_host::listed_values({__VA_ARGS__})}
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
  {                                      \
    #name, 1, false, { __VA_ARGS__ }     \
  }
#define ASCENDC_TPL_DTYPE_DECL(name, ...) \
  {                                       \
    #name, 8, false, { __VA_ARGS__ }      \
  }
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) \
  {                                      \
    "", 0, false, {}                     \
  }
#define ASCENDC_TPL_ARGS_SEL(...) \
  slicecheck::ascend_host::TemplateArguments { __VA_ARGS__ }
#define ASCENDC_TPL_ARGS_DECL(name, ...)                                                                        \
  static slicecheck::ascend_host::Operator& g_templated = slicecheck::ascend_host::registry().operators[#name]; \
  static const slicecheck::ascend_host::TemplateArguments& g_declared = g_templated.template_arguments = {__VA_ARGS__}
#define ASCENDC_TPL_SEL(...) [[maybe_unused]] static const auto& g_selected = g_templated.selections = {__VA_ARGS__}
#define GET_TPL_TILING_KEY(...) \
  slicecheck::ascend_host::tiling_key(g_declared, slicecheck::ascend_host::numbers(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
