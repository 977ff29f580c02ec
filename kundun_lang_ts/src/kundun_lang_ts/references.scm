; Locals

[(arrow_function) (function_expression) (generator_function) (for_statement) (for_in_statement)
 (catch_clause) (class_static_block) (function_type) (constructor_type) (call_signature)
 (construct_signature) (method_signature)] @scope

(required_parameter pattern: (identifier) @local type: (_)? @type)
(optional_parameter pattern: (identifier) @local type: (_)? @type)
(required_parameter pattern: (rest_pattern (identifier) @local) type: (_) @type)
(arrow_function parameter: (identifier) @local)
; A parameter that is its own @value takes a type from its function's JSDoc.
([(function_declaration parameters: (_ (required_parameter pattern: (identifier) @local !type) @value))
  (function_expression parameters: (_ (required_parameter pattern: (identifier) @local !type) @value))
  (method_definition parameters: (_ (required_parameter pattern: (identifier) @local !type) @value))])
(call_expression
  arguments: (arguments (arrow_function [
    parameter: (identifier) @local
    parameters: (formal_parameters (required_parameter pattern: (identifier) @local !type))])))
  @callback
; The value of a store's hook is what its selector picks.
(call_expression
  function: (identifier) @receiver
  arguments: (arguments . (arrow_function [
    parameter: (identifier) @local
    parameters: (formal_parameters (required_parameter pattern: (identifier) @local !type))]))
  (#match? @receiver "^use[A-Z]")) @callback
(catch_clause parameter: (identifier) @local)
(for_in_statement left: (identifier) @local "of" right: (_) @item)
(for_in_statement left: (array_pattern (identifier) @local @part) "of" right: (_) @item)
(for_in_statement left: (identifier) @local)
(shorthand_property_identifier_pattern) @local @value
(pair_pattern value: (identifier) @local) @value
(assignment_pattern left: (identifier) @local)
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(type_parameter name: (_) @type_parameter constraint: (constraint (_) @type)?)
(assignment_expression
  left: (identifier) @local @outer right: [(new_expression) (await_expression)] @value)

(assignment_expression
  left: (member_expression object: (this) property: (_) @attribute) right: (_) @value)

(if_statement
  condition: (_ (binary_expression left: (identifier) @name @value "instanceof" right: (_) @type))
  consequence: (_) @narrowed)
(binary_expression
  left: (binary_expression left: (identifier) @name @value "instanceof" right: (_) @type)
  "&&" right: (_) @narrowed)
(if_statement
  condition: (_ (unary_expression "!"
    (_ (binary_expression left: (identifier) @name @value "instanceof" right: (_) @type))))
  consequence: [(return_statement) (continue_statement) (throw_statement)
    (statement_block [(return_statement) (continue_statement) (throw_statement)] .)]) @guard

(return_statement (_) @return)
(arrow_function body: [(call_expression) (new_expression)] @return)

; Keys

(object [(pair key: [(property_identifier) (string)] @key) (shorthand_property_identifier) @key
         (method_definition name: (property_identifier) @key)]) @literal
(object_pattern [(shorthand_property_identifier_pattern) @key
                 (pair_pattern key: [(property_identifier) (string)] @key)
                 (object_assignment_pattern left: (shorthand_property_identifier_pattern) @key)])
  @literal
(subscript_expression object: (_) index: (string) @key) @literal
(lookup_type (literal_type (string) @key)) @literal

; Calls

(call_expression function: [(identifier) @call (super) @call @receiver])
(call_expression function: [
  (member_expression object: (_) @receiver property: (_) @call)
  (non_null_expression (member_expression object: (_) @receiver property: (_) @call))
  (await_expression (member_expression object: (_) @receiver property: (_) @call))
  (await_expression (identifier) @call)])
(call_expression
  function: (member_expression
    object: [(identifier) @call (member_expression object: (_) @receiver property: (_) @call)]
    property: (_) @_method)
  (#any-of? @_method "call" "apply"))
(new_expression constructor: [
  (identifier) @call
  (member_expression object: (_) @receiver property: (_) @call)])
(decorator [(identifier) @call (member_expression object: (_) @receiver property: (_) @call)])
