; Definitions

(class_definition name: (identifier) @name) @definition.class
(class_definition
  name: (identifier) @name
  body: (block . (expression_statement . (string) @doc))) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))

(function_definition name: (identifier) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(function_definition
  name: (identifier) @name
  body: (block . (expression_statement . (string) @doc))) @definition.function

(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(assignment left: (pattern_list (identifier) @name @part) right: (_) @value) @definition.variable
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @alias) @definition.type

(comment) @comment
(decorator) @decorator

[(import_statement) (import_from_statement)] @import

; Locals

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension)
 (generator_expression)] @scope

(parameters (identifier) @local)
; `self: T` only ties the result's type to the receiver's.
(parameters . (typed_parameter . (identifier) @ignore type: (_) @_type)
  (#any-of? @ignore "self" "cls")
  (#match? @_type "^[\"']?(?:[tT]ype.[\"']?)?_?(?:[A-Z]{1,2}\\d?|T[A-Z_]\\w*|\\w+T|\\w*Self\\w*)\\W*$"))
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter . (identifier) @local type: (_) @type)
(typed_default_parameter name: (identifier) @local type: (_) @type)
(dictionary_splat_pattern (identifier) @local)
(named_expression name: (identifier) @local value: (_) @value)
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (identifier) @local)))
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
(for_statement left: (identifier) @local right: (_) @item)
(as_pattern_target [(tuple (identifier) @local) (list (identifier) @local)])
(for_statement
  left: [(pattern_list (identifier) @local @part) (tuple_pattern (identifier) @local @part)]
  right: (_) @item)
; A comprehension's variables are used before the clause that binds them.
(_ (for_in_clause left: (identifier) @local right: (_) @item)) @from
(_ (for_in_clause
  left: [(pattern_list (identifier) @local @part) (tuple_pattern (identifier) @local @part)]
  right: (_) @item)) @from
(_ (for_in_clause
  left: (_ [(tuple_pattern (identifier) @local) (list_splat_pattern (identifier) @local)]))) @from
(tuple_pattern (identifier) @local)
(list_pattern (identifier) @local)
(list_splat_pattern (identifier) @local)
(case_pattern (dotted_name . (identifier) @local .))
(keyword_pattern (dotted_name . (identifier) @local .))
(splat_pattern (identifier) @local)
(as_pattern (case_pattern (class_pattern . (dotted_name) @type)) . (identifier) @local)
(as_pattern (case_pattern) . (identifier) @local)

(assignment
  left: (attribute object: (identifier) @receiver attribute: (identifier) @attribute)
  type: (_)? @type right: (_)? @value
  (#eq? @receiver "self"))
(pattern_list
  (attribute object: (identifier) @receiver attribute: (identifier) @attribute)
  (#eq? @receiver "self"))
(tuple_pattern
  (attribute object: (identifier) @receiver attribute: (identifier) @attribute)
  (#eq? @receiver "self"))

(if_statement
  condition: (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .))
  consequence: (_) @narrowed (#eq? @_test "isinstance"))
(elif_clause
  condition: (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .))
  consequence: (_) @narrowed (#eq? @_test "isinstance"))
(boolean_operator
  left: (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .))
  "and" right: (_) @narrowed (#eq? @_test "isinstance"))
(conditional_expression . (_) @narrowed
  . (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .))
  (#eq? @_test "isinstance"))
(if_statement
  condition: (boolean_operator left: (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .))
    "and")
  consequence: (_) @narrowed (#eq? @_test "isinstance"))
((assert_statement . (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .)))
  @guard (#eq? @_test "isinstance"))
((if_statement
  condition: (not_operator argument: (call function: (identifier) @_test
    arguments: (argument_list . (identifier) @name @value . [(identifier) (attribute)] @type .)))
  consequence: (block [(return_statement) (raise_statement) (continue_statement)] .))
  @guard (#eq? @_test "isinstance"))

(return_statement (_) @return)
(yield (_) @return)

; References

(decorator (identifier) @call)
(decorator (attribute object: (_) @receiver attribute: (identifier) @call))

; A class is told by its capital.
(call
  function: (_) @receiver
  arguments: (argument_list (keyword_argument name: (identifier) @keyword))
  (#match? @receiver "(?s)^(?:(?:.*[.])?_?[A-Z]\\w*(?:\\[[^\\n]*\\])?|cls|.*[.]__class__|type[(]self[)])$"))
(call
  function: (_) @_function
  arguments: (argument_list . (_) @literal (keyword_argument name: (identifier) @key))
  (#any-of? @_function "replace" "dataclasses.replace" "copy.replace" "evolve" "attrs.evolve" "attr.evolve"))
(call
  function: (attribute object: (_) @literal attribute: (_) @_function)
  arguments: (argument_list (keyword_argument name: (identifier) @key))
  (#eq? @_function "_replace"))
(subscript subscript: (string) @key) @literal
(assignment type: (_) @literal right: (dictionary (pair key: (string) @key)))
(function_definition
  return_type: (_) @literal body: (block (return_statement (dictionary (pair key: (string) @key)))))
(class_pattern (case_pattern (keyword_pattern . (identifier) @key))) @literal
(case_pattern (dotted_name) @use (#match? @use "[.]"))
(keyword_pattern (dotted_name) @use (#match? @use "[.]"))
(union_pattern (dotted_name) @use)
(class_pattern . (dotted_name) @use)

(global_statement "global" @receiver (identifier) @use)
(augmented_assignment left: (identifier) @use)
(attribute object: (_) @receiver attribute: (identifier) @reference)
(primary_expression/identifier) @reference
(generic_type (identifier) @use)
