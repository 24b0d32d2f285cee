// Cases as JSON, format 1.
#pragma once

#include <string>

#include "harness/base/json.h"
#include "harness/model/case.h"

namespace slicecheck {

// Throws InputError, most often KeyError. A case that it returns is within the limits of case.h.
Case case_from_json(const Json& json);
Json case_to_json(const Case& c);

void to_json(Json& json, const Case& c);
void from_json(const Json& json, Case& c);

std::string case_text(const Case& c);
std::string number_text(Dtype dtype, const Element& element);

// "transpose[1,0]" or "slice[::2]"
std::string step_text(const Call& call, const Step& step);

// "tf int16[35]  begin=[0] end=[0] strides=[-2]"
std::string describe(const Case& c);

}  // namespace slicecheck
