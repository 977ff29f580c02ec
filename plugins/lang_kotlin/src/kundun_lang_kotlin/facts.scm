; Definitions

(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration name: (_) @name (enum_class_body) @body) @definition.enum
(class_declaration name: (_) @name) @definition.class
(class_declaration name: (_) @name (class_body) @body) @definition.class
(class_declaration name: (_) @name (primary_constructor (class_parameters) @parameters))
  @definition.class
(object_declaration name: (_) @name (class_body)? @body) @definition.object
(enum_entry . (modifiers)? . (identifier) @name) @definition.case
(type_alias (identifier) @name "=" . (user_type . (identifier) .) @alias) @definition.type
(type_alias (identifier) @name "=" . (_) @type) @definition.type

(class_declaration (delegation_specifiers (delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (_) @base)])))
(object_declaration (delegation_specifiers (delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (_) @base)])))
(object_literal
  (delegation_specifiers
    . (delegation_specifier [(user_type) @parent (constructor_invocation (user_type) @parent)]))
  (class_body) @anonymous)

; A companion's members are its class's, and an extension is a member of the type that it extends.
(enum_entry (class_body (function_declaration name: (_) @name) @definition.method))
(function_declaration name: (_) @name (function_value_parameters) @parameters (function_body)? @body)
  @definition.function
(function_declaration name: (_) @name ":" . (_) @type) @definition.function
(function_declaration [(user_type) (nullable_type)] @parent @extends . "." . name: (_) @name)
  @definition.function
(companion_object (class_body (function_declaration name: (_) @name @static) @definition.function))
(secondary_constructor "constructor" @name (function_value_parameters) @parameters (block)? @body)
  @definition.constructor

(class_parameter (identifier) @name . ":" . (_) @type) @definition.field
(class_parameter (modifiers (parameter_modifier "vararg") @rest) (identifier) @name . ":")
  @definition.field
(property_declaration (variable_declaration . (annotation)* . (identifier) @name (_)? @type .))
  @definition.variable
(property_declaration (variable_declaration (identifier) @name) "=" . (_) @value)
  @definition.variable
(property_declaration
  (variable_declaration (identifier) @name)
  [(getter (function_body "=" . (_) @value))
   (property_delegate (call_expression (annotated_lambda (lambda_literal (_) @value .))))])
  @definition.variable

(package_header (qualified_identifier) @name) @namespace
(import (qualified_identifier)) @import
[(line_comment) (block_comment)] @comment
(annotation) @decorator

; Locals

[(block) (lambda_literal) (anonymous_function) (for_statement) (catch_block) (when_expression)
 (setter)] @scope
(call_expression
  (navigation_expression . (_) @implied (identifier) @_function .)
  (annotated_lambda) @scope
  (#any-of? @_function "apply" "run"))
(call_expression
  (call_expression (identifier) @_function (value_arguments . (value_argument) @implied))
  (annotated_lambda) @scope
  (#eq? @_function "with"))

(type_parameter (identifier) @type_parameter (user_type)? @type)
(type_constraint (identifier) @type_parameter (user_type) @type)
(parameter (identifier) @local ":" . (_) @type)
(function_value_parameters
  (parameter_modifiers (parameter_modifier "vararg") @rest) . (parameter . (identifier) @local))
(setter (identifier) @local)
(catch_block (identifier) @local (user_type) @type)
(variable_declaration (identifier) @local ":" . (_) @type)
(when_subject (variable_declaration (identifier) @local) "=" . (_) @value)
(for_statement (variable_declaration (identifier) @local) "in" . (_) @item)
(for_statement
  (multi_variable_declaration (variable_declaration (identifier) @local) @part) "in" . (_) @item)
(property_declaration
  (multi_variable_declaration (variable_declaration (identifier) @local) @part) "=" . (_) @value)
(call_expression
  (annotated_lambda (lambda_literal (lambda_parameters (variable_declaration (identifier) @local)))))
  @callback
((call_expression (annotated_lambda (lambda_literal "{" @local))) @callback (#set! name "it"))
(variable_declaration (identifier) @local)

(function_body "=" . (_) @return)

; References

(call_expression . (identifier) @call [(value_arguments) (annotated_lambda)] @arguments)
(call_expression
  . (navigation_expression . (_) @receiver (identifier) @call .)
  [(value_arguments) (annotated_lambda)] @arguments)
(infix_expression . (_) @receiver . (identifier) @call . (_) .)
(callable_reference . (identifier) @call .)
(navigation_expression . (_) @receiver "::" (identifier) @call (#not-eq? @call "class"))
(constructor_invocation (user_type . (identifier) @call) (value_arguments) @arguments)
(constructor_delegation_call ["this" "super"] @constructor (value_arguments) @arguments)

(call_expression
  . [(identifier) (navigation_expression)] @receiver
  (value_arguments (value_argument . (identifier) @keyword . "="))
  (#match? @receiver "(?:^|[.])[A-Z]\\w*$"))
(constructor_invocation
  (user_type . (identifier) @receiver .)
  (value_arguments (value_argument . (identifier) @keyword . "=")))
(call_expression
  . (navigation_expression . (_) @literal (identifier) @_function .)
  (value_arguments (value_argument . (identifier) @key . "="))
  (#eq? @_function "copy"))
(value_argument . (identifier) @ignore . "=")
(this_expression (identifier) @ignore)
(navigation_expression . (_) @receiver (identifier) @use .)
(user_type (identifier) @receiver . "." . (identifier) @use)
(identifier) @use
