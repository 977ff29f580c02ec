; Definitions

(class_declaration name: (identifier) @name) @definition.class
(struct_declaration name: (identifier) @name) @definition.struct
(interface_declaration name: (identifier) @name) @definition.interface
(record_declaration name: (identifier) @name) @definition.record
(union_declaration name: (identifier) @name) @definition.union
(enum_declaration name: (identifier) @name) @definition.enum
(enum_member_declaration name: (identifier) @name) @definition.case
(delegate_declaration type: (_) @type name: (identifier) @name parameters: (_) @parameters)
  @definition.delegate
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

(method_declaration returns: (_) @type name: (identifier) @name parameters: (_) @parameters)
  @definition.method
(method_declaration
  name: (identifier) @name
  parameters: (parameter_list
    . (parameter (modifier) @_this type: (_) @extends (#eq? @_this "this")))) @definition.method
(extension_declaration
  (receiver_parameter type: (_) @extends)
  (extension_body (method_declaration name: (identifier) @name) @definition.method))
(local_function_statement type: (_) @type name: (identifier) @name parameters: (_) @parameters)
  @definition.function
(constructor_declaration name: (identifier) @name parameters: (_) @parameters) @definition.constructor
(destructor_declaration name: (identifier) @name) @definition.method
(operator_declaration type: (_) @type operator: _ @name) @definition.method
(conversion_operator_declaration type: (_) @name) @definition.method
(property_declaration
  type: (_) @type
  name: (identifier) @name
  . [(accessor_list) (arrow_expression_clause)] @body) @definition.property
(indexer_declaration
  type: (_) @type
  "this" @name
  [(accessor_list) (arrow_expression_clause)] @body) @definition.property
(event_declaration type: (_) @type name: (identifier) @name accessors: (_)? @body) @definition.event
(event_field_declaration
  (variable_declaration
    type: (_) @type
    (variable_declarator name: (identifier) @name))) @definition.event
(field_declaration
  (variable_declaration
    type: (_) @type
    (variable_declarator name: (identifier) @name))) @definition.field
(record_declaration
  (parameter_list (parameter type: (_) @type name: (identifier) @name) @definition.property))
(class_declaration
  (parameter_list (parameter type: (_) @type name: (identifier) @name) @definition.field))
(struct_declaration
  (parameter_list (parameter type: (_) @type name: (identifier) @name) @definition.field))

(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace
(using_directive) @import
[(comment) (documentation_comment)] @comment
(attribute_list) @decorator

; Locals

[(block) (lambda_expression) (anonymous_method_expression) (for_statement) (foreach_statement)
 (catch_clause) (query_expression) (delegate_declaration) (using_statement) (switch_body)
 (switch_expression_arm)] @scope

(type_parameter name: (identifier) @type_parameter)
(type_parameter_constraints_clause
  . (identifier) @type_parameter
  (type_parameter_constraint type: (_) @type))
(invocation_expression
  arguments: (argument_list (argument (lambda_expression
    parameters: [(implicit_parameter) @local
                 (parameter_list (parameter !type name: (identifier) @local))])))) @callback
(parameter type: (_)? @type name: (identifier) @local)
(parameter_list type: (_) @type . name: (identifier) @local)
(implicit_parameter) @local
(variable_declaration type: (_) @type (variable_declarator name: (identifier) @local))
(variable_declarator name: (identifier) @local "=" . (_) @value)
(foreach_statement type: (_) @type left: (identifier) @local right: (_) @item)
(declaration_expression type: (_) @type name: (identifier) @local)
(declaration_pattern type: (_) @type name: (identifier) @local)
(recursive_pattern type: (_)? @type name: (identifier) @local)
(catch_declaration type: (_) @type name: (identifier) @local)
(assignment_expression
  left: (declaration_expression (parenthesized_variable_designation name: (identifier) @local @part))
  right: (_) @value)
(foreach_statement
  left: (declaration_expression (parenthesized_variable_designation name: (identifier) @local @part))
  right: (_) @item)
(parenthesized_variable_designation name: (identifier) @local)
(let_clause name: (identifier) @local . (_) @value)
(from_clause name: (identifier) @local . (_) @item)
(join_clause name: (identifier) @local . (_) @item)
(join_into_clause name: (identifier) @local)
(query_expression name: (identifier) @local)

; References

(invocation_expression
  function: [(identifier) @call (generic_name (identifier) @call)]
  arguments: (_) @arguments)
(constructor_initializer ["this" "base"] @constructor (argument_list) @arguments)
(primary_constructor_base_type type: (_) @call (argument_list) @arguments)
(invocation_expression
  function: (member_access_expression
    expression: _ @receiver
    name: [(identifier) @call (generic_name (identifier) @call)])
  arguments: (_) @arguments)
(invocation_expression
  function: (member_binding_expression
    "." @receiver
    name: [(identifier) @call (generic_name (identifier) @call)])
  arguments: (_) @arguments)
(object_creation_expression
  type: [(identifier) @call (generic_name (identifier) @call)
    (qualified_name qualifier: (_) @receiver name: (_) @call)]
  arguments: (_)? @arguments)
(variable_declaration
  type: [(identifier) @call (generic_name (identifier) @call)
    (qualified_name qualifier: (_) @receiver name: (_) @call)]
  (variable_declarator (implicit_object_creation_expression (argument_list) @arguments)))

(initializer_expression (assignment_expression left: (identifier) @key)) @literal
(initializer_expression (assignment_expression left: (identifier) @ignore))
(with_expression (with_initializer . (identifier) @key)) @literal
(with_initializer . (identifier) @ignore)
(recursive_pattern (property_pattern_clause (subpattern . (identifier) @key ":"))) @literal
(attribute (attribute_argument_list (attribute_argument name: (identifier) @key "="))) @literal
(attribute_argument name: (identifier) @ignore)
(anonymous_object_creation_expression (identifier) @ignore . "=")
(object_creation_expression
  type: (_) @receiver arguments: (argument_list (argument name: (identifier) @keyword)))
(member_access_expression
  expression: _ @receiver
  name: [(identifier) @use (generic_name (identifier) @use)])
(member_binding_expression "." @receiver name: (identifier) @use)
(qualified_name qualifier: (_) @receiver name: [(identifier) @use (generic_name (identifier) @use)])
(argument name: (identifier) @ignore)
(subpattern . (identifier) @ignore)
(tuple_element name: (identifier) @ignore)
(identifier) @use
