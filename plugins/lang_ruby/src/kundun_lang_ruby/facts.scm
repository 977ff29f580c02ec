; Definitions

(class name: [(constant) @name (scope_resolution scope: (_)? @parent name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution scope: (_)? @parent name: (_) @name)])
  @definition.module
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (_) @_method)
  (#any-of? @_maker "Struct" "Class" "Data")
  (#any-of? @_method "new" "define")) @definition.class

(superclass [(constant) (scope_resolution)] @base)
(assignment right: (call
  receiver: (constant) @_maker
  arguments: (argument_list . [(constant) (scope_resolution)] @base))
  (#eq? @_maker "Class"))
(call !receiver
  method: (identifier) @_method
  arguments: (argument_list [(constant) (scope_resolution)] @base)
  (#any-of? @_method "include" "extend" "prepend"))

(singleton_class body: (body_statement (method name: (_) @name @static) @definition.function))
(call !receiver
  method: (identifier) @_method
  block: (_ body: (_ (method name: (_) @name @static) @definition.function))
  (#eq? @_method "class_methods"))
(method name: (_) @name) @definition.function
(singleton_method object: (constant) @parent @static name: (_) @name) @definition.method
(singleton_method name: (_) @name @static) @definition.function
(alias name: (_) @name) @definition.function
(call !receiver
  method: (identifier) @_method
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_method "define_method" "define_singleton_method" "alias_method" "scope"))
  @definition.function
(call !receiver
  method: (identifier) @_method
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_method "attr" "attr_reader" "attr_writer" "attr_accessor")) @definition.accessor
(assignment
  left: (constant)
  right: (call receiver: (constant) @_maker
    arguments: (argument_list (simple_symbol) @name @definition.accessor))
  (#any-of? @_maker "Struct" "Data"))

(call !receiver
  method: (identifier) @_method
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_method "belongs_to" "has_one" "has_many" "has_and_belongs_to_many"))
  @definition.association

(assignment left: (constant) @name right: (_) @value) @definition.constant
(assignment left: (scope_resolution scope: (_) @parent name: (_) @name) right: (_) @value)
  @definition.constant
(operator_assignment left: (constant) @name right: (_) @value) @definition.constant
(left_assignment_list (constant) @name) @definition.constant
(program (assignment left: [(identifier) (global_variable)] @name right: (_) @value)
  @definition.variable)

(comment) @comment

(call !receiver
  method: (identifier) @_method
  arguments: (argument_list (string . (string_content) .) .)
  (#any-of? @_method "require" "require_relative" "load" "autoload")) @import

; Locals

[(block) (do_block) (lambda)] @scope

(call
  method: (identifier) @_method
  arguments: (argument_list . [(constant) (scope_resolution)] @value)
  block: (_ body: (_) @local @from)
  (#any-of? @_method "describe" "context")
  (#set! name "described_class"))
(method_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(call
  receiver: (_) @item
  method: (identifier) @_method
  block: (_ parameters: (block_parameters . (identifier) @local))
  (#any-of? @_method "each" "map" "flat_map" "select" "reject" "find" "each_with_index" "find_each"))
(block_parameters (identifier) @local)
(destructured_parameter (identifier) @local)
(optional_parameter name: (_) @local value: (_) @value)
(keyword_parameter name: (_) @local value: (_)? @value)
(splat_parameter name: (_) @local)
(hash_splat_parameter name: (_) @local)
(block_parameter name: (_) @local)
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local operator: "||=" right: (_) @value)
(left_assignment_list (identifier) @local)
(rest_assignment (identifier) @local)
(for pattern: (identifier) @local value: (in (_) @item))
(rescue exceptions: (exceptions . (_) @type)? variable: (exception_variable (identifier) @local))
(keyword_pattern key: (hash_key_symbol) @local !value)
(keyword_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(find_pattern (identifier) @local)
(in_clause pattern: (identifier) @local)
(match_pattern pattern: (identifier) @local)
(test_pattern pattern: (identifier) @local)
(as_pattern name: (_) @local)

(assignment left: [(instance_variable) (class_variable)] @attribute right: (_) @value)
(operator_assignment
  left: [(instance_variable) (class_variable)] @attribute operator: "||=" right: (_) @value)

(return (argument_list . (_) @return))
(method body: [(body_statement (_) @return .) (call) @return (operator_assignment) @return])
(singleton_method
  body: [(body_statement (_) @return .) (call) @return (operator_assignment) @return])

; References. `finish` reads a symbol as the method that it names. A word in lower case that is no
; local calls a method or, where it is assigned to, a setter.

(call
  receiver: [(constant) @call
             (scope_resolution scope: (_) @receiver name: (_) @call)
             (scope_resolution !scope name: (_) @call) @receiver]
  method: (identifier) @_method
  (#eq? @_method "new"))
(assignment left: (call receiver: (_) @receiver method: (identifier) @use))
(call receiver: (_) @receiver method: [(identifier) (constant)] @call)
(call !receiver method: [(identifier) (constant)] @call)
(super) @call @receiver
(call
  receiver: (_)? @receiver
  method: (identifier) @_method
  arguments: (argument_list . (simple_symbol) @call)
  (#any-of? @_method "send" "public_send" "__send__" "try" "method"))
(call !receiver
  method: (identifier) @_method
  arguments: (argument_list (simple_symbol) @call)
  (#match? @_method "^(before_|after_|around_|validate$|helper_method$|alias_method$)"))
(call !receiver
  method: (identifier) @_method
  arguments: (argument_list
    (pair key: (hash_key_symbol) @_option
      value: [(simple_symbol) @call (array (simple_symbol) @call)]))
  (#match? @_method "^(before_|after_|around_|skip_|validate|rescue_from$)")
  (#any-of? @_option "if" "unless" "with"))
(block_argument (simple_symbol) @call @receiver)
(alias alias: (_) @call)
(pair key: (hash_key_symbol) @use !value)
(call
  receiver: [(constant) (scope_resolution)] @receiver
  method: (identifier) @_method
  arguments: (argument_list (pair key: (hash_key_symbol) @keyword))
  (#eq? @_method "new"))
[(instance_variable) (class_variable)] @use @receiver

(scope_resolution scope: (_) @receiver name: (_) @use)
(scope_resolution !scope name: (_) @use) @receiver
[(constant) (identifier)] @use
