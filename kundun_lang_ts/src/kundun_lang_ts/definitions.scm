; Imports. A name that `require` or `import()` binds is no variable.

[(import_statement) (export_statement source: (_))] @import
(call_expression
  function: [(identifier) (import)] @_loader arguments: (arguments (string))
  (#any-of? @_loader "require" "import")) @import
(variable_declarator
  name: [(identifier) @ignore
         (object_pattern [(shorthand_property_identifier_pattern) @ignore
                          (object_assignment_pattern left: (_) @ignore)
                          (pair_pattern value: (identifier) @ignore)])]
  value: [(call_expression function: (identifier) @_loader arguments: (arguments . (string)))
          (member_expression object:
            (call_expression function: (identifier) @_loader arguments: (arguments . (string))))
          (await_expression (call_expression function: (import) @_loader))]
  (#any-of? @_loader "require" "import"))

; Types

(class_declaration name: (_) @name) @definition.class
(abstract_class_declaration name: (_) @name) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(class name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name)] @definition.case)
(type_alias_declaration name: (_) @name value: (object_type) @body) @definition.type
(type_alias_declaration name: (_) @name value: [(type_identifier) (nested_type_identifier)] @alias)
  @definition.type
(type_alias_declaration name: (_) @name value: 
  [(union_type) (generic_type) (array_type) (function_type) (tuple_type)] @type) @definition.type
(type_alias_declaration name: (_) @name value: [(conditional_type) (intersection_type)] @value)
  @definition.type
(type_alias_declaration name: (_) @name) @definition.type
(internal_module name: (_) @name) @definition.namespace
(module name: [(identifier) (nested_identifier)] @name) @definition.namespace

(extends_clause value: [(identifier) (member_expression)] @base type_arguments: (_)? @arguments)
; `extends Mixin(Base)`
(extends_clause value: (call_expression arguments: (arguments . (identifier) @base)))
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

; Functions

(function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(generator_function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(function_expression name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function [(formal_parameters) (identifier)] @parameters return_type: (_)? @type body: (_) @body)
          (function_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
          (generator_function body: (_) @body)]) @definition.function
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
    arguments: (arguments . [(arrow_function) (function_expression) (call_expression)]) @body)
  (#any-of? @_wrapper "useCallback" "memo" "forwardRef" "observer" "debounce" "throttle"))
  @definition.function
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression) (this)] @parent property: (_) @name)
  right: [(arrow_function [(formal_parameters) (identifier)] @parameters return_type: (_)? @type body: (_) @body)
          (function_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
          (generator_function body: (_) @body)
          (class !name body: (_) @body)]
  (#not-eq? @name "exports")) @definition.function
(program (expression_statement (assignment_expression
  left: (identifier) @name
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)])
  @definition.function))
; The first name of `res.set = res.header = function () {}`
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @parent property: (_) @name)
  right: (assignment_expression right: [(arrow_function) (function_expression)] @body)
  (#not-eq? @name "exports")) @definition.function

; Members

(method_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.method
(method_definition "static" @static name: (_) @name) @definition.method
(abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.method
(method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.method
(public_field_definition
  name: (_) @name
  value: [(arrow_function [(formal_parameters) (identifier)] @parameters return_type: (_)? @type body: (_) @body)
          (function_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body)]) @definition.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.field
(public_field_definition "static" @static name: (_) @name) @definition.field
(property_signature name: (_) @name type: (type_annotation (function_type return_type: (_) @type)))
  @definition.method
(property_signature name: (_) @name type: (_)? @type) @definition.field
((index_signature) @definition.field (#set! name "[key]"))
; The name of a parameter property is also a local, so `refine` fills it in.
([(required_parameter [(accessibility_modifier) "readonly"] type: (_)? @type)
  (optional_parameter [(accessibility_modifier) "readonly"] type: (_)? @type)] @definition.field
  (#set! name "parameter"))
(pair
  key: (_) @name
  value: [(arrow_function [(formal_parameters) (identifier)] @parameters return_type: (_)? @type body: (_) @body)
          (function_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body)]) @definition.method
; A member of a constant object. One of a declared type is that type's.
(variable_declarator name: (identifier) !type value: [
  (object (pair key: (property_identifier) @name value: (_) @value) @definition.field)
  (as_expression
    (object (pair key: (property_identifier) @name value: (_) @value) @definition.field) "const")])
(variable_declarator name: (identifier) !type value: [
  (object (pair key: (property_identifier) value: (object [
    (pair key: (property_identifier) @name value: (_) @value) @definition.field
    (pair key: (property_identifier) value:
      (object (pair key: (property_identifier) @name value: (_) @value) @definition.field))])))
  (as_expression (object (pair key: (property_identifier) value: (object [
    (pair key: (property_identifier) @name value: (_) @value) @definition.field
    (pair key: (property_identifier) value:
      (object (pair key: (property_identifier) @name value: (_) @value) @definition.field))])))
    "const")])
(variable_declarator name: (identifier) !type value: (call_expression
  function: (member_expression) @_function
  arguments: (arguments
    (object (pair key: (property_identifier) @name value: (_) @value) @definition.field)))
  (#eq? @_function "Object.freeze"))
(variable_declarator name: (identifier) !type value: (satisfies_expression . [
  (object (pair key: (property_identifier) @name value: (_) @value) @definition.field)
  (as_expression
    (object (pair key: (property_identifier) @name value: (_) @value) @definition.field) "const")
  (call_expression arguments: (arguments
    (object (pair key: (property_identifier) @name value: (_) @value) @definition.field)))]))
(assignment_expression
  left: (member_expression object: (identifier) @parent property: (_) @_member)
  right: (object)
  (#eq? @_member "prototype")) @container
(call_expression
  function: (member_expression) @_function
  arguments: (arguments
    . (member_expression object: (identifier) @parent property: (_) @_member) (object) @container)
  (#eq? @_function "Object.assign") (#eq? @_member "prototype"))

; Variables

(variable_declarator name: (identifier) @name type: (_)? @type value: (_)? @value)
  @definition.variable
(variable_declarator name: (array_pattern (identifier) @name @part) value: (_) @value)
  @definition.variable
(variable_declarator name: [
  (object_pattern [(shorthand_property_identifier_pattern) @name @value
                   (pair_pattern value: (identifier) @name) @value
                   (object_assignment_pattern left: (_) @name)
                   (rest_pattern (identifier) @name)])]) @definition.variable

; Exports

(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @export)
  right: [(identifier) (member_expression)] @value
  (#any-of? @_object "exports" "module.exports"))
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @name)
  right: [(object) (array) (string) (template_string) (number) (true) (false) (regex)
          (new_expression) (call_expression) (binary_expression) (ternary_expression)] @value
  (#any-of? @_object "exports" "module.exports")) @definition.variable
(assignment_expression
  left: (member_expression) @_left
  right: (object (pair
    key: (property_identifier) @export
    value: [(identifier) (member_expression) (call_expression)] @value))
  (#eq? @_left "module.exports"))
(export_statement !source (export_clause (export_specifier name: (_) @value alias: (_) @export)))
(export_specifier alias: (_) @ignore)
(assignment_expression
  left: (member_expression) @_left
  right: [(arrow_function) (function_expression !name) (class !name)] @definition.function
  (#eq? @_left "module.exports") (#set! name "default"))
(export_statement
  value: [(arrow_function) (function_expression) (generator_function) (class) (object)]
    @definition.function
  (#set! name "default"))
(export_statement
  value: (call_expression function: (_) @_maker arguments: (arguments . (object) @definition.object))
  (#any-of? @_maker "defineComponent" "defineNuxtComponent" "Vue.extend") (#set! name "default"))
(assignment_expression left: (member_expression) @_left right: (_) @value
  (#eq? @_left "module.exports") (#set! name "default")) @export
(variable_declarator
  name: (identifier) @value
  value: [(assignment_expression left: (member_expression) @_left)
          (assignment_expression right: (assignment_expression left: (member_expression) @_left))]
  (#eq? @_left "module.exports") (#set! name "default")) @export
(export_statement "default" [declaration: (_ name: (_) @value) value: (_) @value]
  (#set! name "default")) @export
(export_statement "=" (_) @value (#set! name "default")) @export

(comment) @comment
(decorator) @decorator
