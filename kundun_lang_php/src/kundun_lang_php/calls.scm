(function_call_expression function: [(name) (qualified_name)] @callee arguments: (_) @arguments)
(member_call_expression name: (name) @callee arguments: (_) @arguments)
(nullsafe_member_call_expression name: (name) @callee arguments: (_) @arguments)
(scoped_call_expression name: (name) @callee arguments: (_) @arguments)
(object_creation_expression . [(name) (qualified_name)] @callee (arguments)? @arguments)
(argument name: (_) @label) @labelled
[(argument (variadic_unpacking)) (variadic_placeholder)] @spread
