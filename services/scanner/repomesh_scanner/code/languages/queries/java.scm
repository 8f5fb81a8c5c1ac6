(package_declaration [(identifier) (scoped_identifier)] @name) @namespace
(import_declaration) @import

(class_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(method_declaration type: (_) @declared name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @definition.function
(annotation_type_element_declaration type: (_) @declared name: (_) @name) @definition.function

(enum_constant name: (_) @name arguments: (_)? @body) @definition.variable
(field_declaration type: (_) @declared declarator: (variable_declarator name: (_) @name value: (_)? @value)) @definition.variable
(constant_declaration type: (_) @declared declarator: (variable_declarator name: (_) @name value: (_)? @value)) @definition.variable
(local_variable_declaration type: (_) @declared declarator: (variable_declarator name: (_) @name value: (_)? @value) @definition.variable)
(formal_parameter type: (_) @declared name: (_) @name) @definition.variable
(spread_parameter (variable_declarator name: (_) @name @definition.variable))
(resource type: (_) @declared name: (_) @name value: (_) @value) @definition.variable
(enhanced_for_statement type: (_) @declared name: (_) @name @definition.variable)
(catch_formal_parameter (catch_type . (_) @declared) name: (_) @name) @definition.variable
(instanceof_expression right: (_) @declared name: (_) @name @definition.variable)
(type_pattern (_) @declared (identifier) @name) @definition.variable
(record_pattern_component (_) @declared (identifier) @name) @definition.variable
(lambda_expression parameters: (identifier) @name @definition.variable)
(inferred_parameters (identifier) @name @definition.variable)
(type_parameter (type_identifier) @type_parameter)

[(lambda_expression) (block) (for_statement) (enhanced_for_statement) (catch_clause) (switch_rule)] @scope
(object_creation_expression type: (_) @declared (class_body) @scope.detached)
(enum_constant body: (_) @scope)

[(identifier) (this) (super)] @reference
(type_identifier) @reference.type
((type_identifier) @ignore (#eq? @ignore "var"))
(compact_constructor_declaration name: (_) @ignore)
(labeled_statement . (identifier) @ignore)
(break_statement (identifier) @ignore)
(continue_statement (identifier) @ignore)
(switch_label (identifier) @ignore)
(switch_expression condition: (_) @object body: (_ (_ (switch_label (identifier) @reference.case))))
(field_access object: (_) @object field: (identifier) @member) @access
(scoped_type_identifier . (_) @object (type_identifier) @member .) @access
(scoped_identifier scope: (_) @object name: (_) @member) @access
(annotation name: (_) @object arguments: (_ (element_value_pair key: (_) @member @function @access)))
(method_reference . (_) @object (identifier) @member @function .) @access
(method_invocation object: (_) @object name: (_) @member arguments: (_) @arguments) @call
(method_invocation !object name: (_) @member arguments: (_) @arguments) @call
(object_creation_expression type: (_) @callee) @call
(explicit_constructor_invocation constructor: (_) @member arguments: (_) @arguments) @call
(generic_type . (_) @inner) @same
(annotation name: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(cast_expression type: (_) @inner) @cast

(superclass (_) @extends)
(extends_interfaces (type_list (_) @extends))
(super_interfaces (type_list (_) @implements))
(annotation) @decorator
(marker_annotation name: (_) @decorator)
