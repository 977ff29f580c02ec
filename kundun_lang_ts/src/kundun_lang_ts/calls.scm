(call_expression function: [(identifier) (member_expression)] @callee arguments: (arguments) @arguments)
(new_expression constructor: [(identifier) (member_expression)] @callee arguments: (_)? @arguments)
(spread_element) @spread
