(call_expression . [(simple_identifier) (navigation_expression)] @callee
  (call_suffix (value_arguments) @arguments))
(call_expression . [(simple_identifier) (navigation_expression)] @callee
  (call_suffix (lambda_literal) @trailing))
(value_argument name: (_) @label) @labelled
; Several trailing closures are matched to parameters by rules of their own.
(call_suffix (value_arguments) @spread (lambda_literal) (lambda_literal))
