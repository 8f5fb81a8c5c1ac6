(namespace_declaration name: (_) @name body: (_) @body) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace
(using_directive) @import

(class_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.class
(record_declaration name: (_) @name body: (_)? @body) @definition.class
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_)? @body) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(method_declaration returns: (_) @declared name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(local_function_statement type: (_) @declared name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function

(enum_member_declaration name: (_) @name value: (_)? @value) @definition.variable
(property_declaration type: (_) @declared name: (_) @name . (_) @body) @definition.variable
(event_declaration type: (_) @declared name: (_) @name accessors: (_)? @body) @definition.variable
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.variable
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.variable
(variable_declaration type: (_) @declared (variable_declarator name: (_) @name) @definition.variable)
(variable_declarator name: (_) @name "=" . (_) @value)
(parameter type: (_)? @declared name: (_) @name) @definition.variable
(parameter_list name: (_) @name @definition.variable)
(implicit_parameter) @name @definition.variable
(foreach_statement type: (_) @declared left: (identifier) @name @definition.variable)
(declaration_pattern type: (_) @declared name: (_) @name) @definition.variable
(declaration_expression type: (_) @declared name: (_) @name) @definition.variable
(catch_declaration type: (_) @declared name: (_) @name) @definition.variable
(recursive_pattern name: (identifier) @name @definition.variable)
(parenthesized_variable_designation name: (identifier) @name @definition.variable)
(list_pattern name: (identifier) @name @definition.variable)
[(from_clause name: (_) @name @definition.variable) (let_clause name: (_) @name @definition.variable)
 (join_clause name: (_) @name @definition.variable) (join_into_clause name: (_) @name @definition.variable)
 (query_expression name: (_) @name @definition.variable)]
(type_parameter name: (_) @type_parameter)

[(lambda_expression) (anonymous_method_expression) (block) (for_statement) (foreach_statement) (catch_clause)
 (arrow_expression_clause) (operator_declaration) (conversion_operator_declaration) (indexer_declaration)
 (query_expression) (switch_expression_arm)] @scope
(delegate_declaration parameters: (_) @scope)

[(identifier) "this" "base"] @reference
(_ type: (identifier) @reference.type)
(method_declaration returns: (identifier) @reference.type)
(type_argument_list (identifier) @reference.type)
(base_list (identifier) @reference.type)
(generic_name (identifier) @reference.generic)
(attribute name: (identifier) @reference.type)
((alias_qualified_name alias: (_) @_alias) @reference.path (#eq? @_alias "global"))
(alias_qualified_name (identifier) @ignore)
(argument name: (_) @ignore)
(attribute_argument name: (_) @ignore)
(tuple_element name: (_) @ignore)
(destructor_declaration name: (_) @ignore)
(type_parameter_constraints_clause . (identifier) @ignore)
(initializer_expression (assignment_expression left: (identifier) @ignore))
(anonymous_object_creation_expression (identifier) @ignore . "=")
(subpattern . [(identifier) @ignore (member_access_expression expression: [(identifier) @ignore (_ expression: (identifier) @ignore)])])
(labeled_statement . (identifier) @ignore)
((goto_statement (identifier) @ignore) @_jump (#not-match? @_jump "^goto\\s+case\\s"))

(member_access_expression expression: _ @object name: [(identifier) @member (generic_name (identifier) @member) @generic]) @access
(qualified_name qualifier: (_) @object name: [(identifier) @member (generic_name (identifier) @member) @generic]) @access
(conditional_access_expression condition: (_) @object (member_binding_expression name: (identifier) @member)) @access
(object_creation_expression type: (_) @object initializer: (_ (assignment_expression left: (identifier) @member @access)))
(variable_declaration type: (_) @object (variable_declarator (implicit_object_creation_expression
  (initializer_expression (assignment_expression left: (identifier) @member @access)))))
(with_expression . (_) @object (with_initializer . (identifier) @member @access))
(recursive_pattern type: (_) @object (property_pattern_clause (subpattern . (identifier) @member @access)))
(is_pattern_expression expression: (_) @object
  pattern: (recursive_pattern !type (property_pattern_clause (subpattern . (identifier) @member @access))))
(invocation_expression function: [(identifier) @member (generic_name (identifier) @member)] arguments: (_) @arguments) @call
(invocation_expression
  function: (member_access_expression expression: _ @object name: [(identifier) @member (generic_name (identifier) @member)])
  arguments: (_) @arguments) @call
(conditional_access_expression condition: (_) @object (invocation_expression
  function: (member_binding_expression name: [(identifier) @member (generic_name (identifier) @member)])
  arguments: (_) @arguments)) @call
(member_binding_expression name: (identifier) @ignore)
(object_creation_expression type: (_) @callee) @call
(primary_constructor_base_type type: (_) @callee) @call
(base_list . (_) @callee . (argument_list)) @call
(constructor_initializer ["base" "this"] @member (argument_list) @arguments) @call
(generic_name (identifier) @inner (#not-match? @inner "^(Task|ValueTask)$")) @same
(generic_name (identifier) @_wrapper (type_argument_list (_) @inner) (#any-of? @_wrapper "Task" "ValueTask")) @same
(nullable_type type: (_) @inner) @same
(await_expression (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(postfix_unary_expression (_) @inner "!") @same
(cast_expression type: (_) @inner) @cast
(as_expression right: (_) @inner) @cast

; Only the name tells an interface from a base class.
(base_list [(identifier) (generic_name) (qualified_name) (alias_qualified_name)] @implements (#match? @implements "^([\\w.:]+[.:])?I[A-Z]\\w*(<|$)"))
(base_list [(identifier) (generic_name) (qualified_name) (alias_qualified_name)] @extends (#not-match? @extends "^([\\w.:]+[.:])?I[A-Z]\\w*(<|$)"))
[(primary_constructor_base_type) (base_list (argument_list))] @extends
(attribute name: (_) @decorator)
