(package_header (qualified_identifier) @name) @namespace
(import (qualified_identifier)) @import

(class_declaration "class" name: (_) @name [(class_body) (enum_class_body)]? @body) @definition.class
(class_declaration "interface" name: (_) @name (class_body)? @body) @definition.interface
(class_declaration name: (_) @name (enum_class_body)) @definition.enum
(object_declaration name: (_) @name (class_body)? @body) @definition.class
(type_alias type: (identifier) @name (user_type)? @declared) @definition.type
(function_declaration name: (_) @name (function_value_parameters) @parameters (function_body)? @body) @definition.function
(function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)] @declared)
(function_declaration name: (_) @name (function_body "=" (_) @value))

(enum_entry (identifier) @name) @definition.variable
(class_parameter (identifier) @name ":" [(user_type) (nullable_type)]? @declared) @definition.variable
(property_declaration (variable_declaration . (identifier) @name)) @definition.variable
(property_declaration (variable_declaration . (identifier) @name) "=" . (_) @value)
(variable_declaration . (identifier) @name [(user_type) (nullable_type)]? @declared) @definition.variable
(parameter . (identifier) @name [(user_type) (nullable_type)]? @declared) @definition.variable
(catch_block (identifier) @name @definition.variable . (user_type) @declared)
(setter (identifier) @name @definition.variable)
(type_parameter (identifier) @type_parameter)

[(block) (lambda_literal) (anonymous_function) (for_statement) (catch_block) (when_expression)
 (secondary_constructor) (function_type) (getter) (setter)] @scope
(object_literal) @scope.detached
(object_literal (delegation_specifiers (delegation_specifier (_) @declared)) (class_body) @scope.detached)

[(identifier) (this_expression) (super_expression)] @reference
(user_type) @reference.path
(user_type (identifier) @ignore)
(infix_expression . (_) . (identifier) @ignore)
(return_expression label: (_) @ignore)
(labeled_expression (label) @_jump (identifier) @ignore (#any-of? @_jump "break@" "continue@"))
(value_argument (identifier) @ignore . "=")
((identifier) @ignore (#match? @ignore "^(it|true|false|null|break|continue)$"))
(navigation_expression . (_) @object (identifier) @member .) @access
(call_expression . (identifier) @member (value_arguments)? @arguments (annotated_lambda)? @argument) @call
(call_expression . (navigation_expression . (_) @object (identifier) @member .) (value_arguments)? @arguments (annotated_lambda)? @argument) @call
(constructor_delegation_call ["this" "super"] @member (value_arguments) @arguments) @call
(delegation_specifier (constructor_invocation . (_) @callee) @call)
; The grammar reads `f(x) { ... }` as a call of the result of `f(x)`.
(call_expression . (call_expression) @inner . (annotated_lambda)) @same
(nullable_type (_) @inner) @same
(annotation (constructor_invocation . (_) @inner) @same)
(explicit_delegation . (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(unary_expression argument: (_) @inner "!!") @same
(as_expression right: (_) @inner) @cast

; Not those of a companion or an object expression, which would count for the class around it.
(class_declaration (delegation_specifiers (delegation_specifier (constructor_invocation) @extends)))
(object_declaration (delegation_specifiers (delegation_specifier (constructor_invocation) @extends)))
(class_declaration (delegation_specifiers (delegation_specifier [(user_type) (explicit_delegation)] @implements)))
(object_declaration (delegation_specifiers (delegation_specifier [(user_type) (explicit_delegation)] @implements)))
(annotation [(user_type) (constructor_invocation)] @decorator)
