; Definitions

(package_clause (package_identifier) @name) @namespace

(function_declaration name: (_) @name parameters: (_) @parameters result: (_)? @type)
  @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @parent))
  name: (_) @name
  parameters: (_) @parameters
  result: (_)? @type) @definition.method

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name type: [(slice_type) (array_type) (map_type) (function_type)] @type)
  @definition.type
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name type: [(type_identifier) (qualified_type) (generic_type)] @alias)
  @definition.type
(type_alias name: (_) @name) @definition.type

; The members of an anonymous struct or interface are no definitions.
(type_spec type: (struct_type (field_declaration_list
  (field_declaration name: (_) @name type: (_) @type) @definition.field)))
(type_spec type: (interface_type 
  (method_elem name: (_) @name parameters: (_) @parameters result: (_)? @type) @definition.method))

; An embedded type is a base, and also a field named after it.
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name
  type: [(type_identifier) @attribute
         (qualified_type name: (_) @attribute)
         (generic_type type: (type_identifier) @attribute)] @type))))
(type_spec type: (interface_type
  (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .)))

(var_spec . name: (_) @name value: (expression_list .
  (func_literal parameters: (_) @parameters result: (_)? @type body: (_) @body))) @definition.function
(var_spec name: (_) @name @part "," !type value: (expression_list . (call_expression) @value .))
  @definition.variable
(var_spec "," . name: (_) @name @part !type value: (expression_list . (call_expression) @value .))
  @definition.variable
(var_spec . name: (_) @name !type value: (expression_list . (_) @value)) @definition.variable
(var_spec (identifier) @name) @definition.variable @value
(const_spec . name: (_) @name !type value: (expression_list . (_) @value)) @definition.constant
(const_spec (identifier) @name) @definition.constant @value

(comment) @comment

(import_spec) @import

; Locals

[(func_literal) (if_statement) (for_statement) (expression_switch_statement) (expression_case)
 (type_switch_statement) (communication_case) (default_case)] @scope
(statement_list (block) @scope)

(function_type parameters: (parameter_list (parameter_declaration name: (_) @ignore)))
(parameter_declaration name: (_) @local type: (_) @type)
(variadic_parameter_declaration name: (_) @local) @value
(type_parameter_declaration name: (_) @type_parameter type: (_) @type)
(short_var_declaration
  left: (expression_list (_) @local @part) @_names
  right: (expression_list . (call_expression) @value .)
  (#match? @_names ","))
(short_var_declaration left: (expression_list . (_) @local) right: (expression_list . (_) @value))
(short_var_declaration
  left: (expression_list . (_) . (_) @local)
  right: (expression_list . (_) . (_) @value))
(short_var_declaration left: (expression_list (_) @local))
(range_clause left: (expression_list . (_) . (identifier) @local) right: (_) @item)
(range_clause left: (expression_list . (identifier) @local)) @value
(receive_statement left: (expression_list . (identifier) @local) right: (_) @value)
(receive_statement left: (expression_list (identifier) @local))
(type_switch_statement alias: (expression_list (identifier) @local) "{" @from) @value
(type_switch_statement
  alias: (expression_list (identifier) @name)
  (type_case "case" . type: (_) @type . ":") @narrowed)

; References

(call_expression function: [
  (identifier) @call
  (index_expression operand: (identifier) @call)])
(call_expression function: [
  (selector_expression operand: (_) @receiver field: (_) @call)
  (index_expression operand: (selector_expression operand: (_) @receiver field: (_) @call))])
; `Make[T](x)` reads as a conversion.
(type_conversion_expression type: (generic_type type: (type_identifier) @call))
(type_conversion_expression
  type: (generic_type type: (qualified_type package: (_) @receiver name: (_) @call)))

(selector_expression operand: (_) @receiver field: (_) @use)
(qualified_type package: (_) @receiver name: (_) @use)
(literal_value (keyed_element key: (literal_element (identifier) @key))) @literal
(keyed_element key: (literal_element (identifier) @ignore))
[(identifier) (type_identifier)] @use
