; Definitions

(struct_item name: (type_identifier) @name) @definition.struct
(union_item name: (type_identifier) @name) @definition.union
(enum_item name: (type_identifier) @name) @definition.enum
(enum_variant name: (identifier) @name) @definition.case
(field_declaration name: (field_identifier) @name type: (_) @type) @definition.field
(trait_item name: (type_identifier) @name) @definition.trait
(trait_item
  bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(type_item name: (type_identifier) @name type: (_) @alias) @definition.type
(associated_type name: (type_identifier) @name) @definition.type
(function_item name: (identifier) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(function_signature_item name: (identifier) @name parameters: (_) @parameters return_type: (_)? @type)
  @definition.function
(const_item name: (identifier) @name type: (_) @type) @definition.constant
(static_item name: (identifier) @name type: (_) @type) @definition.variable
(macro_definition name: (identifier) @name) @definition.macro
(mod_item name: (identifier) @name body: (_)) @definition.namespace

(impl_item type: (_) @parent) @container
(impl_item trait: (_) @base)

[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import
(impl_item
  type: [(scoped_type_identifier) @import (generic_type type: (scoped_type_identifier) @import)]
  (#match? @import "^(crate|super|self)::"))
[(line_comment !inner) (block_comment !inner)] @comment
(attribute_item) @decorator

; Locals

[(block) (closure_expression) (for_expression) (match_arm) (if_expression)
 (while_expression)] @scope

(type_parameter name: (type_identifier) @type_parameter bounds: (trait_bounds . (_) @type)?)
(where_predicate left: (type_identifier) @type_parameter bounds: (trait_bounds . (_) @type))
(parameter pattern: (identifier) @local type: (_) @type)
(call_expression
  arguments: (arguments (closure_expression parameters: (closure_parameters (identifier) @local))))
  @callback
(closure_parameters (identifier) @local)
(let_declaration pattern: (tuple_pattern (identifier) @local @part) value: (_) @value)
(for_expression pattern: (tuple_pattern (identifier) @local @part) value: (_) @item)
(let_declaration pattern: (identifier) @local type: (_)? @type value: (_)? @value)
(for_expression pattern: (identifier) @local value: (_) @item)
(let_condition
  pattern: (tuple_struct_pattern type: (identifier) @_variant . (identifier) @local)
  value: (_) @value
  (#any-of? @_variant "Some" "Ok"))
(let_declaration
  pattern: (tuple_struct_pattern type: (identifier) @_variant . (identifier) @local)
  value: (_) @value
  (#any-of? @_variant "Some" "Ok"))
((_pattern/identifier) @local (#match? @local "^[a-z_]"))
(ref_pattern (identifier) @local)
(captured_pattern . (identifier) @local)
(shorthand_field_identifier) @local

; References

(call_expression
  function: [(identifier) @call
    (scoped_identifier path: (_) @receiver name: (identifier) @call)
    (field_expression value: (_) @receiver field: (field_identifier) @call)])
(call_expression
  function: (generic_function
    function: [(identifier) @call
      (scoped_identifier path: (_) @receiver name: (identifier) @call)
      (field_expression value: (_) @receiver field: (field_identifier) @call)]))
(macro_invocation
  macro: [(identifier) @call (scoped_identifier path: (_) @receiver name: (identifier) @call)])
(struct_expression
  name: [(type_identifier) @call
    (scoped_type_identifier path: (_) @receiver name: (type_identifier) @call)])

; A macro's arguments are bare tokens. The mark before a name stands for what leads up to it.
(attribute (identifier) @ignore)
(attribute arguments: (token_tree (identifier) @ignore (#match? @ignore "^[a-z]")))
(token_tree "fn" . (identifier) @ignore)
(token_tree ["." "::"] @receiver . (identifier) @call . (token_tree . "("))
(token_tree (identifier) @call . [(token_tree . "(") "!"])
(token_tree ["." "::"] @receiver . (identifier) @use)

(struct_expression
  name: (_) @literal
  body: (field_initializer_list
    [(field_initializer field: (field_identifier) @key)
     (shorthand_field_initializer (identifier) @key)]))
(struct_pattern type: (_) @literal (field_pattern name: (_) @key))

(field_expression value: (_) @receiver field: (field_identifier) @use)
(scoped_identifier path: (_) @receiver name: (identifier) @use)
(scoped_type_identifier path: (_) @receiver name: (type_identifier) @use)
(lifetime (identifier) @ignore)
(label (identifier) @ignore)
[(identifier) (type_identifier)] @use
