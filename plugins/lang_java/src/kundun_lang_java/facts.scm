; Definitions

(class_declaration name: (identifier) @name) @definition.class
(interface_declaration name: (identifier) @name) @definition.interface
(annotation_type_declaration name: (identifier) @name) @definition.interface
(record_declaration name: (identifier) @name) @definition.record
(enum_declaration name: (identifier) @name) @definition.enum
(enum_constant name: (identifier) @name) @definition.case
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(object_creation_expression type: (_) @parent (class_body) @anonymous)

(method_declaration type: (_) @type name: (identifier) @name parameters: (_) @parameters)
  @definition.method
(annotation_type_element_declaration type: (_) @type name: (identifier) @name) @definition.method
(constructor_declaration name: (identifier) @name parameters: (_) @parameters) @definition.constructor
(compact_constructor_declaration name: (identifier) @name) @definition.constructor
(field_declaration
  type: (_) @type
  declarator: (variable_declarator name: (identifier) @name)) @definition.field
(constant_declaration
  type: (_) @type
  declarator: (variable_declarator name: (identifier) @name)) @definition.constant
(record_declaration
  parameters: (formal_parameters
    (formal_parameter type: (_) @type name: (identifier) @name) @definition.property))

(package_declaration [(identifier) (scoped_identifier)] @name) @namespace
(import_declaration) @import
[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @decorator

; Locals

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)
 (try_with_resources_statement) (switch_block)] @scope

(type_parameter (type_identifier) @type_parameter (type_bound . (_) @type)?)
(formal_parameter type: (_) @type name: (identifier) @local)
(spread_parameter (variable_declarator name: (identifier) @local)) @value
(method_invocation
  arguments: (argument_list (lambda_expression
    parameters: [(identifier) @local (inferred_parameters (identifier) @local)]))) @callback
(lambda_expression parameters: (identifier) @local)
(inferred_parameters (identifier) @local)
(local_variable_declaration
  type: (_) @type
  declarator: (variable_declarator name: (identifier) @local value: (_)? @value))
(resource type: (_) @type name: (identifier) @local value: (_) @value)
(enhanced_for_statement type: (_) @type name: (identifier) @local value: (_) @item)
(catch_formal_parameter (catch_type) @type name: (identifier) @local)
(instanceof_expression right: (_) @type name: (identifier) @local)
(type_pattern (_) @type . (identifier) @local)
(record_pattern_component (_) @type . (identifier) @local)

; References

(method_invocation object: (_)? @receiver name: (identifier) @call arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (_) @constructor arguments: (_) @arguments)
(method_reference . (_) @receiver (identifier) @call .)
(method_reference . [(identifier) (type_identifier)] @call "new")
(object_creation_expression
  type: [(type_identifier) @call (generic_type (type_identifier) @call)
    (scoped_type_identifier . (_) @receiver (type_identifier) @call .)
    (generic_type (scoped_type_identifier . (_) @receiver (type_identifier) @call .))]
  arguments: (_) @arguments)

(switch_expression body: (switch_block (_ (switch_label (identifier) @key)))) @literal
(switch_label (identifier) @ignore)
(annotation arguments: (_ (element_value_pair key: (identifier) @key))) @literal
(assignment_expression left: (identifier) @use)
(field_access object: (_) @receiver field: (identifier) @use)
(scoped_type_identifier . (_) @receiver (type_identifier) @use .)
(marker_annotation name: (_) @use)
(annotation name: (_) @use)
(primary_expression/identifier) @use
(type_identifier) @use
