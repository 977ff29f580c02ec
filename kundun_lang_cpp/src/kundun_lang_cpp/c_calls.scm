(call_expression function: [(identifier) (field_expression)] @callee arguments: (_) @arguments)
