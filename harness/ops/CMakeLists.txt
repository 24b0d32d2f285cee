slicecheck_add_layer(ops slicecheck-generate)
# The generator calls these files through the table in model/, and so links them without seeing them.
target_link_libraries(slicecheck-generate INTERFACE $<LINK_ONLY:slicecheck-ops>)
slicecheck_optimise_more(slicecheck-ops)
