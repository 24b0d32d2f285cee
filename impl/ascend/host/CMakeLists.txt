# The host's side of the toolkit, for operator projects.
add_library(slicecheck-ascend-host OBJECT registry.cpp)
target_include_directories(slicecheck-ascend-host PUBLIC include)
target_link_libraries(slicecheck-ascend-host PUBLIC slicecheck-ascend-sim)

# Gives one of our headers the toolkit's names for it.
set(toolkit ${CMAKE_CURRENT_BINARY_DIR}/toolkit)
target_include_directories(slicecheck-ascend-host INTERFACE ${toolkit})
function(stand_for header)
  foreach(name ${ARGN})
    file(CONFIGURE OUTPUT ${toolkit}/${name} CONTENT "#include \"ascend_host/${header}\"\n")
  endforeach()
endfunction()
stand_for(log.h log/log.h)
stand_for(template_arguments.h ascendc/host_api/tiling/template_argument.h)
stand_for(toolkit.h
  base/err_msg.h exe_graph/runtime/infer_shape_context.h exe_graph/runtime/runtime_attrs.h exe_graph/runtime/shape.h
  exe_graph/runtime/storage_shape.h exe_graph/runtime/tensor.h exe_graph/runtime/tiling_context.h
  exe_graph/runtime/tiling_parse_context.h graph/ge_error_codes.h graph/types.h graph/utils/type_utils.h
  platform/platform_ascendc.h platform/platform_info.h platform/platform_infos_def.h platform/soc_spec.h
  register/op_def.h register/op_def_registry.h register/op_impl_registry.h register/tilingdata_base.h securec.h
  tiling/platform/platform_ascendc.h tiling/tiling_api.h util/math_util.h)
