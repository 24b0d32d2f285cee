slicecheck_add_layer(gate slicecheck-results)
