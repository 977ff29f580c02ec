(call method: (_) @callee arguments: (_) @arguments)
; A call needs no brackets. The references tell which of these names are calls.
(identifier) @callee
(call receiver: [(constant) (scope_resolution)] @callee method: (_) @_method
  arguments: (_)? @arguments (#eq? @_method "new"))
(argument_list (pair key: (_) @label) @labelled)
[(splat_argument) (hash_splat_argument) (forward_argument)] @spread
(block_argument) @ignore
