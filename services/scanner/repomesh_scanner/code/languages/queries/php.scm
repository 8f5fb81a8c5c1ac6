(namespace_definition name: (_) @name body: (_)? @body) @namespace
(namespace_use_declaration) @import

(class_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(function_definition name: (_) @name return_type: (_)? @declared body: (_) @body) @definition.function
(method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @declared body: (_)? @body) @definition.function

(enum_case name: (_) @name value: (_)? @value) @definition.variable
(const_declaration (const_element . (name) @name . (_) @value)) @definition.variable
(property_declaration type: (_)? @declared (property_element name: (variable_name (name) @name) default_value: (_)? @value)) @definition.variable
(property_promotion_parameter type: (_)? @declared name: (variable_name (name) @name)) @definition.field
(property_promotion_parameter type: (_)? @declared name: (variable_name) @name) @definition.variable
(simple_parameter type: (_)? @declared name: (_) @name) @definition.variable
(assignment_expression left: (variable_name) @name right: (_) @value) @definition.variable
(foreach_statement "as" . [(variable_name) @name @definition.variable (pair (variable_name) @name @definition.variable)
  (by_ref (variable_name) @name @definition.variable)])
(list_literal (variable_name) @name @definition.variable)
(catch_clause type: (type_list . (_) @declared) name: (_) @name @definition.variable)

[(anonymous_function) (arrow_function)] @scope
(anonymous_class) @scope.detached

[(variable_name) (relative_scope)] @reference
(named_type [(name) (qualified_name)] @reference.path)
(base_clause (_) @reference.path)
(class_interface_clause (_) @reference.path)
(use_declaration [(name) (qualified_name)] @reference.path)
(attribute . (_) @reference.path)
(object_creation_expression . [(name) (qualified_name)] @reference.path)
(function_call_expression function: [(name) (qualified_name)] @reference.path)
(scoped_call_expression scope: [(name) (qualified_name)] @reference.path)
(class_constant_access_expression . [(name) (qualified_name)] @reference.path)
(binary_expression "instanceof" right: [(name) (qualified_name)] @reference.path)

(member_access_expression object: (_) @object name: (name) @member) @access
(nullsafe_member_access_expression object: (_) @object name: (name) @member) @access
(class_constant_access_expression . (_) @object . (name) @member (#not-eq? @member "class")) @access
(member_call_expression object: (_) @object name: (name) @member) @call
(nullsafe_member_call_expression object: (_) @object name: (name) @member) @call
(scoped_call_expression scope: (_) @object name: (name) @member) @call
(function_call_expression function: (_) @callee) @call
(object_creation_expression . [(name) (qualified_name)] @callee) @call
(named_type (_) @inner) @same
(optional_type (_) @inner) @same
(parenthesized_expression (_) @inner) @same

(base_clause (_) @extends)
(use_declaration [(name) (qualified_name)] @extends)
(class_interface_clause (_) @implements)
(attribute . (_) @decorator)
