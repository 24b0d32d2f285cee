slicecheck_add_layer(campaign slicecheck-gate slicecheck-search slicecheck-triage)
