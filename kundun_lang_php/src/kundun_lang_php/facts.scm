; Definitions. One that is its own @value takes a type from its doc block, if it declares none.

(namespace_definition name: (_) @name) @namespace

(class_declaration name: (_) @name) @definition.class
((anonymous_class) @definition.class (#set! name "anonymous"))
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(enum_case name: (_) @name) @definition.case @value

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)

(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function @value
(method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.method @value

(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name)))
  @definition.field @value
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.field
(const_declaration (const_element . (name) @name)) @definition.constant
(function_call_expression
  function: (name) @_function
  arguments: (arguments . (argument (_ . (string_content) @name .)))
  (#eq? @_function "define")) @definition.constant
(program (expression_statement
  (assignment_expression left: (variable_name (name) @name)) @definition.variable))

(comment) @comment
(attribute_list) @decorator

[(namespace_use_declaration) (require_expression) (require_once_expression) (include_expression)
 (include_once_expression)] @import

; Locals

[(anonymous_function) (arrow_function)] @scope

(simple_parameter type: (_)? @type name: (_) @local) @value
(property_promotion_parameter type: (_)? @type name: (_) @local)
(variadic_parameter name: (_) @local) @value
(assignment_expression left: (variable_name) @local) @value
(catch_clause type: (_) @type name: (_) @local)
(foreach_statement . (_) @item . [
  (variable_name) @local
  (by_ref (variable_name) @local)
  (pair (_) [(variable_name) @local (by_ref (variable_name) @local)])])
(assignment_expression left: (list_literal (variable_name) @local @part) right: (_) @value)
(list_literal (variable_name) @local)

(assignment_expression
  left: (member_access_expression object: (variable_name) @_object name: (name) @attribute)
  right: (_) @value
  (#eq? @_object "$this"))

(assignment_expression
  left: (subscript_expression
    . (member_access_expression object: (variable_name) @_object name: (name) @attribute))
  (#eq? @_object "$this")) @value
(assignment_expression left: (subscript_expression . (variable_name) @local)) @value
; `use Hums { tune as hum; }` gives the class a member that holds the trait's method.
(use_as_clause . [(name) (class_constant_access_expression)] (name) @attribute .) @value

(if_statement
  condition: (_ (binary_expression
    left: (variable_name) @name @value "instanceof" right: [(name) (qualified_name)] @type))
  body: (_) @narrowed)
(else_if_clause
  condition: (_ (binary_expression
    left: (variable_name) @name @value "instanceof" right: [(name) (qualified_name)] @type))
  body: (_) @narrowed)
(binary_expression
  left: (binary_expression
    left: (variable_name) @name @value "instanceof" right: [(name) (qualified_name)] @type)
  "&&" right: (_) @narrowed)
(binary_expression left: (unary_op_expression "!" [
    (binary_expression left: (variable_name) @name @value "instanceof" right: (_) @type)
    (_ (binary_expression left: (variable_name) @name @value "instanceof" right: (_) @type))]) "||" right: (_) @narrowed)
(if_statement
  condition: (_ [(unary_op_expression "!" [
    (binary_expression left: (variable_name) @name @value "instanceof" right: (_) @type)
    (_ (binary_expression left: (variable_name) @name @value "instanceof" right: (_) @type))])
    (binary_expression left: (unary_op_expression "!" [
    (binary_expression left: (variable_name) @name @value "instanceof" right: (_) @type)
    (_ (binary_expression left: (variable_name) @name @value "instanceof" right: (_) @type))]) "||")])
  body: (compound_statement
    [(return_statement) (continue_statement) (expression_statement (throw_expression))] .)) @guard
((expression_statement (function_call_expression
  function: (_) @_function
  arguments: (arguments . (argument (binary_expression
    left: (variable_name) @name @value "instanceof" right: [(name) (qualified_name)] @type)))))
  @guard (#any-of? @_function "assert" "\\assert"))
; A doc block may name a subtype of what a parameter declares.
((comment) @_doc . (method_declaration
  parameters: (_ (simple_parameter type: (named_type) name: (_) @name) @value) body: (_) @narrowed)
  (#match? @_doc "@param"))

(return_statement (_) @return)

; References

(function_call_expression function: [(name) @call (qualified_name) @call (relative_name (name) @call)])
(member_call_expression object: (_) @receiver name: (name) @call)
(nullsafe_member_call_expression object: (_) @receiver name: (name) @call)
(scoped_call_expression scope: (_) @receiver name: (name) @call)
(object_creation_expression (name) @call @receiver (#any-of? @call "self" "static"))
(object_creation_expression [(name) (qualified_name)] @call)
(attribute . [(name) (qualified_name)] @call)

(object_creation_expression
  [(name) (qualified_name)] @receiver (arguments (argument name: (name) @keyword)))
(attribute . [(name) (qualified_name)] @receiver (arguments (argument name: (name) @keyword)))

(use_as_clause . (name) @use @receiver)
(member_access_expression object: (_) @receiver name: (name) @use)
(nullsafe_member_access_expression object: (_) @receiver name: (name) @use)
(scoped_property_access_expression scope: (_) @receiver name: (variable_name (name) @use))
(class_constant_access_expression . (_) @receiver . (name) @use (#not-eq? @use "class"))
; A callable: `[$this, 'save']` or `[Cart::class, 'save']`.
(array_creation_expression
  . (array_element_initializer . [(variable_name) (class_constant_access_expression)] @receiver .)
  . (array_element_initializer . (_ . (string_content) @use .) .) .
  (#match? @receiver "^\\$this$|::class$")
  (#match? @use "^\\w+$"))

(scoped_call_expression scope: [(name) (qualified_name)] @use)
(scoped_property_access_expression scope: [(name) (qualified_name)] @use)
(class_constant_access_expression . [(name) (qualified_name)] @use)
(named_type [(name) (qualified_name)] @use)
(binary_expression right: [(name) (qualified_name)] @use)
[(primary_expression/name) (primary_expression/qualified_name)] @use
