(call_expression function: [(identifier) (selector_expression)] @callee arguments: (_) @arguments)
(short_var_declaration left: (_) @results right: (expression_list
  . (call_expression function: [(identifier) (selector_expression)] @callee) .))
(assignment_statement left: (_) @results right: (expression_list
  . (call_expression function: [(identifier) (selector_expression)] @callee) .))
(variadic_argument) @spread
; In `f(g())`, each result of `g` is an argument.
(argument_list . (call_expression) @spread .)
