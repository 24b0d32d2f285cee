slicecheck_add_layer(search slicecheck-results)
