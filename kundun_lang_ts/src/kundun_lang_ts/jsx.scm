; A tag calls its component. One in lower case is an HTML element.

([(jsx_opening_element name: (identifier) @ignore) (jsx_closing_element name: (identifier) @ignore)
  (jsx_self_closing_element name: (identifier) @ignore)]
  (#match? @ignore "^[a-z]"))
(jsx_opening_element name: [
  (identifier) @call
  (member_expression object: (_) @receiver property: (_) @call)])
(jsx_self_closing_element name: [
  (identifier) @call
  (member_expression object: (_) @receiver property: (_) @call)])

; Its attributes are the keys of what the component takes.
(jsx_opening_element (jsx_attribute . (property_identifier) @key)) @literal
(jsx_self_closing_element (jsx_attribute . (property_identifier) @key)) @literal
