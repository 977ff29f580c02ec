; Definitions

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @parent) @container
(protocol_declaration name: (_) @name) @definition.interface
(enum_entry name: (simple_identifier) @name) @definition.case
(typealias_declaration (type_identifier) @name "=" . (user_type . (type_identifier) .) @alias)
  @definition.type
(typealias_declaration (type_identifier) @name "=" . (_) @type) @definition.type
(associatedtype_declaration (type_identifier) @name) @definition.type
(inheritance_specifier inherits_from: (user_type) @base)

(function_declaration "func" . _ @name "(" @parameters) @definition.function
(function_declaration "func" . _ @name "->" . (_) @type) @definition.function
(function_declaration (modifiers (property_modifier ["static" "class"]) @static) "func" . _ @name)
  @definition.function
(protocol_function_declaration "func" . _ @name "(" @parameters) @definition.method
(protocol_function_declaration "func" . _ @name "->" . (_) @type) @definition.method
(init_declaration "init" @name "(" @parameters) @definition.constructor
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name "->" . (_) @type (computed_property)? @body)
  @definition.method

(property_declaration
  (pattern bound_identifier: (_) @name) . (type_annotation) @type . (computed_property) @body)
  @definition.property
(property_declaration (pattern bound_identifier: (_) @name) . (type_annotation)? @type)
  @definition.variable
(property_declaration (pattern bound_identifier: (_) @name) . "=" . (_) @value) @definition.variable
(protocol_property_declaration (pattern bound_identifier: (_) @name) (type_annotation) @type)
  @definition.property

; This only adds `@extends` to what the patterns above define.
(class_declaration
  declaration_kind: "extension"
  name: (_) @extends
  body: (_ [(function_declaration "func" . _ @name)
            (property_declaration (pattern bound_identifier: (_) @name))] @definition.method))

(import_declaration (identifier (simple_identifier) @ignore))
[(comment) (multiline_comment)] @comment
(attribute) @decorator

; Locals

[(lambda_literal) (for_statement) (if_statement) (while_statement) (catch_block) (switch_entry)
 (willset_didset_block) (do_statement)] @scope

(type_parameter (type_identifier) @type_parameter (user_type)? @type)
(inheritance_constraint constrained_type: (identifier . (_) @type_parameter .) (user_type) @type)
(parameter external_name: (_) @ignore)
(parameter (simple_identifier) @local . ":" (_) @type .)
(parameter (simple_identifier) @local . ":" "..." @rest)
(lambda_parameter (simple_identifier) @local . ":" (_) @type .)
(call_expression (call_suffix (lambda_literal
  (lambda_function_type (lambda_function_type_parameters (lambda_parameter (simple_identifier) @local))))))
  @callback
((call_expression (call_suffix (lambda_literal "{" @local))) @callback (#set! name "$0"))
(lambda_parameter (simple_identifier) @local)
(capture_list_item name: (simple_identifier) @local value: (_) @value)
(for_statement item: (pattern bound_identifier: (_) @local) collection: (_) @item)
(for_statement item: (pattern (pattern (simple_identifier) @local) @part) collection: (_) @item)
(property_declaration (pattern (pattern (simple_identifier) @local) @part) value: (_) @value)
(if_statement bound_identifier: (_) @local . (type_annotation)? @type . "=" . (_) @value)
(guard_statement bound_identifier: (_) @local . (type_annotation)? @type . "=" . (_) @value)
(while_statement bound_identifier: (_) @local . (type_annotation)? @type . "=" . (_) @value)
(pattern (pattern bound_identifier: (_) @local) "as" (user_type) @type)
(pattern bound_identifier: (_) @local)
; After `case let`, a bare name in brackets binds. A wildcard parent compiles far sooner.
(_ (value_binding_pattern) . ["." "(" (user_type)]
  [(pattern (simple_identifier) @local) @_bare
   (pattern (pattern (simple_identifier) @local) @_bare)
   (pattern (pattern (pattern (simple_identifier) @local) @_bare))]
  (#match? @_bare "^\\w+[?]?$"))

; References. Square brackets after a name are a subscript, though they parse as a call.

(call_expression
  . [(simple_identifier) @call
     (navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @call))
     (prefix_expression "." @receiver (simple_identifier) @call)]
  (call_suffix . [(value_arguments "(") (lambda_literal)] @arguments))
(constructor_expression
  (user_type . (type_identifier) @call)
  (constructor_suffix . [(value_arguments) (lambda_literal)] @arguments))

(call_expression
  . [(simple_identifier) (navigation_expression)] @receiver
  (call_suffix (value_arguments (value_argument (value_argument_label (_) @keyword))))
  (#match? @receiver "(?:^|[.])[A-Z]\\w*(?:[.]init)?$"))
(pattern . "." @receiver . (simple_identifier) @use)
(pattern (user_type) @receiver . "." . (simple_identifier) @use)
(_ "case" . "." @receiver . (simple_identifier) @use)
(_ (value_binding_pattern) . "." @receiver . (simple_identifier) @use)
(pattern (simple_identifier) @ignore . ":")
(value_argument_label (simple_identifier) @ignore)
(navigation_expression . (_) @receiver (navigation_suffix (simple_identifier) @use))
(prefix_expression "." @receiver (simple_identifier) @use)
(user_type (type_identifier) @receiver . "." . (type_identifier) @use)
[(simple_identifier) (type_identifier)] @use
