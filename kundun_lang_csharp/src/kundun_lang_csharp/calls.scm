(invocation_expression
  function: [(identifier) (generic_name) (member_access_expression) (member_binding_expression)] @callee
  arguments: (_) @arguments)
(object_creation_expression type: (_) @callee arguments: (_)? @arguments)
(argument name: (_) @label) @labelled
