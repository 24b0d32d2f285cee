slicecheck_add_layer(results slicecheck-worker)
