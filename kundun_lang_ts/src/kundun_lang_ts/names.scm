; Any name that no other pattern explains.

(member_expression object: (_) @receiver property: (_) @use)
(nested_type_identifier module: (_) @receiver name: (_) @use)
[(identifier) (type_identifier) (shorthand_property_identifier)] @use
