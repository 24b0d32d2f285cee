slicecheck_add_layer(casefile slicecheck-base slicecheck-generate)
