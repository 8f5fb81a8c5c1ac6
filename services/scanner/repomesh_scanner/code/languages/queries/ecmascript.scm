(class_declaration name: (_) @name body: (_) @body) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(export_statement "default" @name value: (class !name body: (_) @body) @definition.class)
(assignment_expression right: (class name: (_) @name body: (_) @body) @definition.class)
(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(class_body (method_definition name: [(property_identifier) (private_property_identifier)] @name body: (_) @body) @definition.function)
(variable_declarator name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
(export_statement "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)] @definition.function)

; Members given to a top-level object, function or prototype.
(program (expression_statement (assignment_expression
  left: (member_expression
    object: [(identifier) @owner (member_expression object: (identifier) @owner property: (_) @_prototype)]
    property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]
  (#not-match? @owner "^(exports|module)$") (#eq? @_prototype "prototype")) @definition.function))
(variable_declarator name: (identifier) @owner value: (object [
  (method_definition name: (property_identifier) @name body: (_) @body)
  (pair key: (property_identifier) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)])
] @definition.function))
(assignment_expression left: (member_expression object: (this) property: (_) @name @shorthand) right: (_) @value) @definition.field

(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable
(lexical_declaration (variable_declarator name: (identifier) @name)) @declaration
(variable_declaration (variable_declarator name: (identifier) @name)) @declaration
(shorthand_property_identifier_pattern) @name @definition.variable
(pair_pattern value: (identifier) @name @definition.variable)
(array_pattern (identifier) @name @definition.variable)
(rest_pattern (identifier) @name @definition.variable)
(assignment_pattern left: (identifier) @name @definition.variable)
(arrow_function parameter: (identifier) @name @definition.variable)
(catch_clause parameter: (identifier) @name @definition.variable)
(for_in_statement left: (identifier) @name @definition.variable)
(assignment_expression left: (identifier) @target right: (_) @value) @assignment
[(function_expression name: (identifier) @ignore) (generator_function name: (identifier) @ignore)]
(class name: (_) @ignore)
; Inside a function expression, its name means itself. Outside, that may be something else.
[(arguments [(function_expression name: (_) @name @definition.variable) (class name: (_) @name @definition.variable)])
 (return_statement [(function_expression name: (_) @name @definition.variable) (class name: (_) @name @definition.variable)])
 (parenthesized_expression (function_expression name: (_) @name @definition.variable))
 (pair value: (function_expression name: (_) @name @definition.variable))]
(variable_declarator name: (_) @_outer value: (function_expression name: (_) @name @definition.variable) (#not-eq? @_outer @name))
(assignment_expression left: (member_expression object: (_) @_owner) right: (function_expression name: (_) @name @definition.variable)
  (#not-match? @_owner "^(exports|module)"))

[(arrow_function) (catch_clause) (for_statement) (for_in_statement)] @scope
(if_statement consequence: (statement_block) @scope)
(else_clause (statement_block) @scope)
[(function_expression) (generator_function)] @scope.detached
(object (method_definition) @scope.detached)
(arguments (class) @scope.detached)
(return_statement (class) @scope.detached)

(import_statement) @import
(export_statement source: (_)) @import
(variable_declarator value: [
  (call_expression function: (identifier) @_require)
  (member_expression object: (call_expression function: (identifier) @_require))
] (#eq? @_require "require")) @import
(call_expression function: (identifier) @_require (#eq? @_require "require")) @import
(call_expression function: (import)) @import

((export_statement "export" . declaration: (_ name: (_) @export)) @_statement
  (#not-match? @_statement "^export\\s+default\\s"))
(export_statement "default" @default declaration: (_ name: (_) @export))
(export_statement declaration: (_ (variable_declarator name: (identifier) @export)))
(export_statement declaration: (_ (variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @export))))
(export_statement "default" @export value: (_) @value)
(export_specifier name: (_) @export !alias)
(export_specifier name: (_) @local alias: (_) @export @ignore)

; CommonJS
(assignment_expression left: (member_expression property: (_) @export @default) @_exports right: [
  (identifier) @value (member_expression) @value (call_expression) @value (new_expression) @value
  (function_expression name: (_)? @local) (generator_function name: (_)? @local) (arrow_function) (class name: (_)? @local)
] (#eq? @_exports "module.exports"))
(assignment_expression left: (member_expression) @_exports
  right: [(function_expression name: (_) @name body: (_) @body) (generator_function name: (_) @name body: (_) @body)] @definition.function
  (#eq? @_exports "module.exports"))
(assignment_expression left: (member_expression property: (_) @name) @_exports
  right: [(function_expression !name body: (_) @body) (generator_function !name body: (_) @body) (arrow_function body: (_) @body)]
  (#eq? @_exports "module.exports")) @definition.function
(assignment_expression left: (member_expression property: (_) @name) @_exports
  right: (class !name body: (_) @body) (#eq? @_exports "module.exports")) @definition.class
(variable_declarator name: (identifier) @export @default
  value: (assignment_expression left: (_) @_exports) (#any-of? @_exports "exports" "module.exports"))
(assignment_expression left: (member_expression) @_exports right: (object [
  (shorthand_property_identifier) @export
  (pair key: (property_identifier) @export value: (_) @value)
  (method_definition name: (property_identifier) @export)
]) (#eq? @_exports "module.exports"))
(assignment_expression left: (member_expression) @_exports right: (object [
  (method_definition name: (property_identifier) @name body: (_) @body)
  (pair key: (property_identifier) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)])
] @definition.function) (#eq? @_exports "module.exports"))
(assignment_expression left: (member_expression) @_exports
  right: (object (pair key: (property_identifier) @name value: [(string) (template_string) (number) (object) (array) (binary_expression)] @value) @definition.variable)
  (#eq? @_exports "module.exports"))
(assignment_expression left: (member_expression) @_exports
  right: (object (pair key: (property_identifier) @name value: (class body: (_) @body)) @definition.class)
  (#eq? @_exports "module.exports"))
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @name)
  right: (class !name body: (_) @body) (#any-of? @_exports "exports" "module.exports")) @definition.class
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @export) right: [(class name: (_) @local) (_)] @value
  (#any-of? @_exports "exports" "module.exports"))
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]
  (#any-of? @_exports "exports" "module.exports")) @definition.function
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(string) (template_string) (number) (object) (array) (binary_expression)] @value
  (#any-of? @_exports "exports" "module.exports")) @definition.variable

[(identifier) (shorthand_property_identifier) (this) (super)] @reference
(member_expression object: (_) @object property: (_) @member) @access
(call_expression function: (_) @callee) @call
(call_expression function: (super) @member) @call
(new_expression constructor: (_) @callee) @call
; `const { a, b: c } = d` reads two members.
(variable_declarator name: (object_pattern [
  (shorthand_property_identifier_pattern) @member @access
  (object_assignment_pattern left: (shorthand_property_identifier_pattern) @member @access)
  (pair_pattern key: (property_identifier) @member @access)]) value: (_) @object)
(variable_declarator name: (object_pattern [
  (shorthand_property_identifier_pattern) @target @value
  (pair_pattern key: (_) @value value: (identifier) @target)])) @assignment
(await_expression (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(assignment_expression right: (_) @inner) @same
(export_statement decorator: (decorator (_) @decorator.before))
(class_declaration decorator: (decorator (_) @decorator))
