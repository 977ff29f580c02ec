(call_expression
  function: [(qualified_identifier) (template_function)] @callee arguments: (_) @arguments)
(new_expression type: (_) @callee arguments: (argument_list) @arguments)
(parameter_pack_expansion) @spread
