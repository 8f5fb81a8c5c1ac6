(call !receiver method: (identifier) @_require arguments: (argument_list . (string . (string_content) .))
  (#any-of? @_require "require" "require_relative")) @import

(class name: (_) @name body: (_)? @body) @definition.class
(module name: (_) @name body: (_)? @body) @definition.module
(method name: (_) @name body: (_)? @body) @definition.function
(singleton_method name: (_) @name body: (_)? @body) @definition.function
(assignment left: (instance_variable) @name right: (_) @value) @definition.field
(assignment left: (constant) @name right: (_) @value) @definition.variable
(assignment left: (identifier) @name right: (_) @value) @definition.variable
(operator_assignment left: (identifier) @name right: (_) @value) @definition.variable
(method_parameters [(identifier) @name @definition.variable (_ name: (identifier) @name) @definition.variable])
(block_parameters [(identifier) @name @definition.variable (_ name: (identifier) @name) @definition.variable])
(lambda_parameters [(identifier) @name @definition.variable (_ name: (identifier) @name) @definition.variable])
(destructured_parameter (identifier) @name @definition.variable)
(rest_assignment (identifier) @name @definition.variable)
(destructured_left_assignment (identifier) @name @definition.variable)
(for pattern: (identifier) @name @definition.variable)
[(in_clause pattern: (identifier) @name @definition.variable)
 (match_pattern pattern: (identifier) @name @definition.variable)
 (test_pattern pattern: (identifier) @name @definition.variable)
 (array_pattern [(identifier) @name @definition.variable (splat_parameter name: (_) @name @definition.variable)])
 (find_pattern [(identifier) @name @definition.variable (splat_parameter name: (_) @name @definition.variable)])
 (hash_pattern (hash_splat_parameter name: (_) @name @definition.variable))
 (keyword_pattern value: (identifier) @name @definition.variable)
 (keyword_pattern key: (_) @name @definition.variable !value)
 (as_pattern name: (_) @name @definition.variable)]
(left_assignment_list (identifier) @name @definition.variable)
(exception_variable (identifier) @name @definition.variable)

[(block) (do_block) (lambda)] @scope

[(identifier) (constant) (instance_variable) (self)] @reference
(scope_resolution) @reference.path
(scope_resolution (constant) @ignore)
(call receiver: (_) @callee method: (identifier) @ignore (#eq? @ignore "new")) @call
(call receiver: (_) @object method: (identifier) @member (#not-eq? @member "new")) @call
(call !receiver method: (identifier) @member) @call

(superclass (_) @extends)
(call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @implements)
  (#any-of? @_mixin "include" "extend" "prepend"))
