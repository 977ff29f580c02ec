; What C and C++ share. `{{x}}` is the declarator x, bare or behind pointers.

; Definitions

(function_definition
  type: (_)? @type
  declarator: {{(function_declarator declarator: (identifier) @name parameters: (_) @parameters)}})
  @definition.function
(function_definition
  declarator: {{(function_declarator
    declarator: (parenthesized_declarator
      [(identifier) @name
       (pointer_declarator
         declarator: (function_declarator
           declarator: (identifier) @name))]))}}) @definition.function
(declaration
  type: (_)? @type
  declarator: {{(function_declarator declarator: (identifier) @name parameters: (_) @parameters)}})
  @definition.function

(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.union
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum
(enumerator name: (identifier) @name) @definition.case

(type_definition
  type: (struct_specifier !name body: (_) @body)
  . declarator: (type_identifier) @name) @definition.struct
(type_definition
  type: (union_specifier !name body: (_) @body)
  . declarator: (type_identifier) @name) @definition.union
(type_definition
  type: (enum_specifier !name body: (_) @body)
  . declarator: (type_identifier) @name) @definition.enum
(type_definition type: (_) @alias declarator: {{(type_identifier) @name}}) @definition.type
(type_definition
  declarator: {{[(array_declarator declarator: (type_identifier) @name)
    (function_declarator
      declarator: [(type_identifier) @name
        (parenthesized_declarator
          (pointer_declarator declarator: (type_identifier) @name))])]}}) @definition.type

(field_declaration type: (_) @type declarator: {{(field_identifier) @name}}) @definition.field
(field_declaration
  type: (_) @type
  declarator: {{(array_declarator declarator: (field_identifier) @name)}}) @definition.field
(field_declaration
  declarator: {{[(array_declarator
      declarator: [(field_identifier) @name
        (array_declarator declarator: (field_identifier) @name)])
    (function_declarator
      declarator: (parenthesized_declarator
        (pointer_declarator declarator: (field_identifier) @name)))]}}) @definition.field

(declaration type: (_) @type declarator: {{(identifier) @name}}) @definition.variable
(declaration
  type: (_) @type
  declarator: (init_declarator
    declarator: {{(identifier) @name}}
    value: (_) @value)) @definition.variable
(declaration
  type: (_) @type
  declarator: [{{(array_declarator declarator: (identifier) @name)}}
    (init_declarator declarator: {{(array_declarator declarator: (identifier) @name)}})])
  @definition.variable
(declaration
  declarator: {{[(array_declarator
      declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])
    (function_declarator
      declarator: (parenthesized_declarator
        (pointer_declarator declarator: (identifier) @name)))]}}) @definition.variable
(declaration
  declarator: (init_declarator declarator: {{[(array_declarator
      declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])
    (function_declarator
      declarator: (parenthesized_declarator
        (pointer_declarator declarator: (identifier) @name)))]}})) @definition.variable
(declaration
  declarator: (init_declarator
    declarator: (function_declarator
      declarator: (parenthesized_declarator
        (pointer_declarator
          declarator: (array_declarator declarator: (identifier) @name)))))) @definition.variable

(comment) @comment

; Locals

[(compound_statement) (for_statement)] @scope
(parameter_declaration declarator: (abstract_function_declarator) @scope)
(type_descriptor declarator: (abstract_function_declarator) @scope)
(function_declarator declarator: (parenthesized_declarator) parameters: (_) @scope)

(parameter_declaration type: (_) @type declarator: {{(identifier) @local}})
(parameter_declaration
  declarator: {{[(array_declarator declarator: (identifier) @local)
    (function_declarator
      declarator: (parenthesized_declarator
        (pointer_declarator declarator: (identifier) @local)))]}})

; References

(call_expression function: (identifier) @call)
(call_expression
  function: (field_expression argument: (_) @receiver field: (field_identifier) @call))
(call_expression
  function: (parenthesized_expression
    (pointer_expression
      argument: (field_expression argument: (_) @receiver field: (field_identifier) @call))))

(field_expression argument: (_) @receiver field: (field_identifier) @use)
(field_designator (field_identifier) @key) @literal
(expression/identifier) @use
(type_specifier/type_identifier) @use
(struct_specifier name: (type_identifier) @use)
(union_specifier name: (type_identifier) @use)
(enum_specifier name: (type_identifier) @use)
