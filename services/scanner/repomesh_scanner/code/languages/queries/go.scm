(package_clause (_) @name) @namespace
(import_spec) @import

(type_spec name: (_) @name type: (struct_type (_) @body)) @definition.class
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name type: (_) @declared) @definition.type
(type_alias name: (_) @name type: (_) @declared) @definition.type
(type_declaration . (_ name: (_) @name) .) @declaration
(function_declaration name: (_) @name body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (pointer_type (type_identifier) @owner)
    (generic_type type: (_) @owner)
    (pointer_type (generic_type type: (_) @owner))]))
  name: (_) @name body: (_)? @body) @definition.function
(method_elem name: (_) @name) @definition.function
(function_declaration name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @declared)) (_simple_type) @declared])
(method_declaration name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @declared)) (_simple_type) @declared])
(method_elem name: (_) @name result: [(parameter_list . (parameter_declaration type: (_) @declared)) (_simple_type) @declared])

(field_declaration name: (_) @name type: (_) @declared) @definition.variable
(field_declaration !name type: [
  (type_identifier) @name @shorthand
  (qualified_type name: (_) @name @shorthand)] @declared) @definition.variable
(const_spec name: (identifier) @name type: (_)? @declared value: (_)? @body) @definition.variable
(var_spec name: (identifier) @name type: (_)? @declared value: (_)? @body) @definition.variable
(const_spec . name: (identifier) @name value: (expression_list . (_) @value))
(var_spec . name: (identifier) @name value: (expression_list . (_) @value))
(parameter_declaration name: (_) @name type: (_) @declared) @definition.variable
(variadic_parameter_declaration name: (_) @name) @definition.variable
(short_var_declaration left: (expression_list (identifier) @name)) @definition.variable
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (_) @value))
(range_clause left: (expression_list (identifier) @name) ":=") @definition.variable
(receive_statement left: (expression_list (identifier) @name) ":=") @definition.variable
(type_switch_statement alias: (expression_list (identifier) @name) value: (_) @definition.variable)
(type_parameter_declaration name: (_) @type_parameter)
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type type_arguments: (_ (type_elem (_) @type_parameter)))
  (pointer_type (generic_type type_arguments: (_ (type_elem (_) @type_parameter))))])))

[(func_literal) (function_type) (if_statement) (for_statement) (expression_switch_statement)
 (type_switch_statement) (expression_case) (type_case) (default_case) (communication_case)] @scope
(if_statement consequence: (block) @scope)
(statement_list (block) @scope)
(slice_type element: (struct_type) @scope)
(map_type value: (struct_type) @scope)
(composite_literal type: (struct_type) @scope)
(var_spec type: (struct_type) @scope)

[(identifier) (package_identifier)] @reference
(type_identifier) @reference.type
(selector_expression operand: (_) @object field: (_) @member) @access
(qualified_type package: (_) @object name: (_) @member) @access
(composite_literal type: [(type_identifier) (qualified_type) (generic_type) (struct_type)] @object
  body: (literal_value (keyed_element key: (literal_element (identifier) @member) @access)))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @ignore))))
(call_expression function: (_) @callee) @call
(call_expression function: (index_expression operand: (_) @inner) @same)
(pointer_type (_) @inner) @same
(generic_type type: (_) @inner) @same
(unary_expression operator: ["&" "*"] operand: (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(composite_literal type: (_) @inner) @cast
(type_assertion_expression type: (_) @inner) @cast

(field_declaration !name type: (_) @extends)
(interface_type (type_elem . (_) @extends .))
