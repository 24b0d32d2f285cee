# It needs only the standard library, so that a machine with a GPU can build it.
slicecheck_add_layer(generate slicecheck-model)
slicecheck_optimise_more(slicecheck-generate)
