; What C++ adds. These patterns stand before those of c.scm.

; In a function, `Gear gear(size);` makes an object, though it reads as a prototype.
(compound_statement
  (declaration
    type: [(type_identifier) (qualified_identifier) (template_type)] @type
    declarator: (function_declarator declarator: (identifier) @local)))
(for_statement
  initializer: (declaration
    type: (_) @type
    declarator: (function_declarator declarator: (identifier) @local)))

; Definitions

(function_definition
  type: (_)? @type
  declarator: {{(function_declarator
    declarator: [(identifier) @name (field_identifier) @name (destructor_name) @name
      (operator_name) @name (template_function name: (_) @name) (template_method name: (_) @name)
      (qualified_identifier) @name @parent]
    parameters: (_) @parameters)}}) @definition.function
(field_declaration
  type: (_) @type
  declarator: {{(function_declarator
    declarator: [(field_identifier) (operator_name)] @name parameters: (_) @parameters)}})
  @definition.function
(declaration
  type: (_)? @type
  declarator: {{(function_declarator
    declarator: [(identifier) (destructor_name) (operator_name)] @name
    parameters: (_) @parameters)}}) @definition.function
(function_definition
  declarator: [(operator_cast) @name (qualified_identifier) @name @parent]) @definition.function
(declaration declarator: (operator_cast) @name) @definition.function
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: (qualified_identifier) @name @parent)) @definition.field

(class_specifier
  name: [(type_identifier) @name (template_type name: (_) @name) (qualified_identifier) @name]
  body: (_)) @definition.class
(struct_specifier
  name: [(template_type name: (_) @name) (qualified_identifier) @name]
  body: (_)) @definition.struct
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(alias_declaration name: (_) @name type: (_) @alias) @definition.type
(concept_definition name: (_) @name) @definition.concept

(namespace_definition name: (_) @name) @namespace
[(using_declaration) (namespace_alias_definition)] @import
(template_declaration "template" @decorator parameters: (_) @decorator)

; Locals

[(lambda_expression) (for_range_loop) (catch_clause)] @scope
(_ condition: (condition_clause [(init_statement) (declaration)])) @scope

(type_parameter_declaration (type_identifier) @type_parameter)
(optional_type_parameter_declaration name: (_) @type_parameter)
(optional_parameter_declaration type: (_) @type declarator: {{(identifier) @local}})
(variadic_declarator (identifier) @local)
(lambda_capture_initializer left: (identifier) @local right: (_) @value)
(init_declarator declarator: {{(structured_binding_declarator (identifier) @local @part)}} value: (_) @value)
(for_range_loop declarator: {{(structured_binding_declarator (identifier) @local @part)}} right: (_) @item)
(structured_binding_declarator (identifier) @local)
(for_range_loop type: (_) @type declarator: {{(identifier) @local}} right: (_) @item)
(condition_clause
  value: (declaration type: (_) @type declarator: {{(identifier) @local}} value: (_) @value))

; References

(call_expression
  function: [(identifier) @call (qualified_identifier) @call (template_function name: (_) @call)]
  arguments: (_) @arguments)
(call_expression
  function: (field_expression
    argument: (_) @receiver
    field: [(field_identifier) @call (template_method name: (_) @call) (qualified_identifier) @call
      (dependent_name (template_method name: (_) @call))])
  arguments: (_) @arguments)
(new_expression type: [(type_identifier) @call (qualified_identifier) @call
  (template_type name: (_) @call)] arguments: (argument_list)? @arguments)
(compound_literal_expression type: [(type_identifier) @call (qualified_identifier) @call
  (template_type name: (_) @call)])
(declaration
  type: [(type_identifier) @call (qualified_identifier) @call (template_type name: (_) @call)]
  declarator: (init_declarator . (identifier) . value: (argument_list) @arguments))
(compound_statement
  (declaration
    type: [(type_identifier) @call (qualified_identifier) @call (template_type name: (_) @call)]
    declarator: [(function_declarator) (identifier)]))
(template_function
  name: (identifier) @_maker
  arguments: (template_argument_list
    . (type_descriptor type: [(type_identifier) (qualified_identifier)] @call))
  (#any-of? @_maker "make_unique" "make_shared"))
(field_initializer (field_identifier) @call (argument_list)? @arguments (#match? @call "^[A-Z]"))

(field_initializer (field_identifier) @use)
(expression/qualified_identifier) @use
(type_specifier/qualified_identifier) @use
(type_specifier/template_type name: (_) @use)
