(method_invocation name: (_) @callee arguments: (_) @arguments)
(object_creation_expression type: (_) @callee arguments: (_) @arguments)
