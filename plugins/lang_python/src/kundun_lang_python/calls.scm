(call function: [(identifier) (attribute)] @callee arguments: (argument_list) @arguments)
(keyword_argument name: (_) @label) @labelled
[(list_splat) (dictionary_splat)] @spread
; A lone generator needs no brackets of its own. It counts as one argument, by its element.
(call function: [(identifier) (attribute)] @callee arguments: (generator_expression) @arguments)
[(for_in_clause) (if_clause)] @ignore
