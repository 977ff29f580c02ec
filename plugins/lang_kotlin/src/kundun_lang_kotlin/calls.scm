(call_expression . [(identifier) (navigation_expression)] @callee (value_arguments) @arguments)
(call_expression . [(identifier) (navigation_expression)] @callee (annotated_lambda) @trailing)
(call_expression
  . (call_expression . [(identifier) (navigation_expression)] @callee) (annotated_lambda) @trailing)
(value_argument . (identifier) @label "=") @labelled
(value_argument (spread_expression)) @spread
