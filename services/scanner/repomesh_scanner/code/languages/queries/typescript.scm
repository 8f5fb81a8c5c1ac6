(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body name: (_) @name @definition.variable)
(enum_assignment name: (_) @name value: (_) @value) @definition.variable
(type_alias_declaration name: (_) @name value: (_) @declared) @definition.type
(internal_module name: (identifier) @name body: (_) @body) @definition.module
(module name: (_) @name body: (_) @body) @definition.module
(function_signature name: (_) @name) @definition.function
(method_signature name: (property_identifier) @name) @definition.function
(abstract_method_signature name: (_) @name) @definition.function
(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
(public_field_definition name: (_) @name type: (type_annotation (_) @declared)? value: (_)? @value) @definition.variable
(interface_body (property_signature name: (_) @name type: (type_annotation (_) @declared)?) @definition.variable)
(type_alias_declaration value: (object_type (property_signature name: (_) @name type: (type_annotation (_) @declared)?) @definition.variable))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @shorthand) @definition.field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @shorthand) @definition.field
(required_parameter pattern: (identifier) @name type: (type_annotation (_) @declared)?) @definition.variable
(optional_parameter pattern: (identifier) @name type: (type_annotation (_) @declared)?) @definition.variable

(variable_declarator name: (identifier) @name type: (type_annotation (_) @declared))
(variable_declarator name: (identifier) @name value: (arrow_function return_type: (type_annotation (_) @declared)))
(function_declaration name: (_) @name return_type: (type_annotation (_) @declared))
(function_signature name: (_) @name return_type: (type_annotation (_) @declared))
(method_definition name: (_) @name return_type: (type_annotation (_) @declared))
(method_signature name: (_) @name return_type: (type_annotation (_) @declared))
(abstract_method_signature name: (_) @name return_type: (type_annotation (_) @declared))

[(function_type) (constructor_type) (call_signature) (construct_signature) (index_signature) (tuple_type)] @scope
(type_annotation (object_type) @scope)
(type_parameter name: (_) @type_parameter)
(mapped_type_clause name: (_) @type_parameter)
(infer_type . (type_identifier) @type_parameter)
(index_signature name: (_) @ignore)
(tuple_type (_ name: (identifier) @ignore))

(export_statement declaration: (ambient_declaration (_ name: (_) @export)))
(export_statement declaration: (ambient_declaration (_ (variable_declarator name: (identifier) @export))))
(export_statement "=" (identifier) @export @default)

(type_identifier) @reference.type
(nested_type_identifier module: (_) @object name: (_) @member) @access
(nested_identifier object: (_) @object property: (_) @member) @access
(generic_type name: (_) @inner (#not-match? @inner "^(Promise|Readonly|Partial)$")) @same
(generic_type name: (_) @_wrapper type_arguments: (type_arguments . (_) @inner) (#any-of? @_wrapper "Promise" "Readonly" "Partial")) @same
(union_type . (_) @inner . (literal_type [(null) (undefined)]) .) @same
(non_null_expression (_) @inner) @same
(satisfies_expression . (_) @inner) @same
(as_expression (_) . [(type_identifier) (nested_type_identifier) (generic_type)] @inner .) @cast

(extends_clause value: (_) @extends)
(extends_type_clause type: (_) @extends)
(implements_clause (_) @implements)
(required_parameter decorator: (decorator (_) @decorator))
(public_field_definition decorator: (decorator (_) @decorator))
(abstract_class_declaration decorator: (decorator (_) @decorator))
(class_body decorator: (decorator (_) @decorator.before))
