(call_expression
  function: [(identifier) (field_expression) (scoped_identifier) (generic_function)] @callee
  arguments: (_) @arguments)
(attribute_item) @ignore
