(class_definition name: (_) @name ":" @body) @definition.class
(function_definition name: (_) @name return_type: (type (_) @declared)? ":" @body) @definition.function
(function_definition name: (_) @name body: (block . (expression_statement (string) @doc)))
(class_definition name: (_) @name body: (block . (expression_statement (string) @doc)))
(type_alias_statement left: (type [(identifier) @name (generic_type . (identifier) @name)]) right: (type (_) @declared)) @definition.type

(assignment left: (identifier) @name type: (type (_) @declared)? right: (_)? @value) @definition.variable
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @name @shorthand)
  type: (type (_) @declared)? right: (_)? @value (#eq? @_self "self")) @definition.field
(named_expression name: (_) @name value: (_) @value) @definition.variable
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @name @definition.variable))
(except_clause value: (as_pattern . (_) @declared alias: (as_pattern_target (identifier) @name)))
(as_pattern_target (tuple (identifier) @name @definition.variable))
(as_pattern_target (list (identifier) @name @definition.variable))
(as_pattern_target (parenthesized_expression (identifier) @name @definition.variable))
(for_statement left: (identifier) @name @definition.variable)
(for_in_clause left: (identifier) @name @definition.variable)
(pattern_list (identifier) @name @definition.variable)
(tuple_pattern (identifier) @name @definition.variable)
(list_pattern (identifier) @name @definition.variable)
(list_splat_pattern (identifier) @name @definition.variable)
(dictionary_splat_pattern (identifier) @name @definition.variable)
(parameters (identifier) @name @definition.variable (#not-eq? @name "self"))
(lambda_parameters (identifier) @name @definition.variable)
(default_parameter name: (identifier) @name) @definition.variable
(typed_parameter . (identifier) @name type: (type (_) @declared)) @definition.variable
(typed_default_parameter name: (identifier) @name type: (type (_) @declared)) @definition.variable
; In a pattern, a lone name binds. One with a dot is a value.
[(case_pattern (dotted_name . (identifier) @name @definition.variable .))
 (keyword_pattern (dotted_name . (identifier) @name @definition.variable .))
 (union_pattern (dotted_name . (identifier) @name @definition.variable .))
 (case_pattern (as_pattern (identifier) @name @definition.variable))
 (splat_pattern (identifier) @name @definition.variable)]
[(function_definition name: (_) . (type_parameter (type [(identifier) @type_parameter (constrained_type . (type (_) @type_parameter)) (splat_type (_) @type_parameter)])))
 (class_definition name: (_) . (type_parameter (type [(identifier) @type_parameter (constrained_type . (type (_) @type_parameter)) (splat_type (_) @type_parameter)])))
 (type_alias_statement left: (type (generic_type (type_parameter (type [(identifier) @type_parameter (constrained_type . (type (_) @type_parameter)) (splat_type (_) @type_parameter)])))))]

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
[(import_statement) (import_from_statement) (future_import_statement)] @import
(module (expression_statement (assignment
  left: (identifier) @_all right: (_ (string (string_content) @export)) (#eq? @_all "__all__"))))

(primary_expression/identifier) @reference
(generic_type . (identifier) @reference)
(augmented_assignment left: (identifier) @reference)
(class_pattern . (dotted_name . (identifier) @reference .))
(dotted_name . (identifier) @reference . (identifier))
(dotted_name (identifier) @object . (identifier) @member @access)
(type (string (string_content) @reference.path))
(type (string (string_content) @inner) @same)
(attribute . (_) @object attribute: (identifier) @member) @access
(member_type (type (_) @object) (identifier) @member) @access
(call . (_) @callee) @call
(await (_) @inner) @same
(parenthesized_expression (_) @inner) @same

; `Box[T]` is a Box. `Optional[X]`, `Annotated[X, ...]`, `type[X]` and `X | None` have X's members.
(generic_type . (identifier) @inner
  (#not-match? @inner "(^|[.])(Optional|Annotated|[tT]ype|ClassVar|Final|Union|Literal)$")) @same
(generic_type . (identifier) @_wrapper (type_parameter . (type (_) @inner))
  (#match? @_wrapper "(^|[.])(Optional|Annotated|[tT]ype|ClassVar|Final)$")) @same
(type (subscript value: (attribute attribute: (_) @_wrapper) . subscript: (_) @inner
  (#match? @_wrapper "(^|[.])(Optional|Annotated|[tT]ype|ClassVar|Final)$")) @same)
(type (binary_operator left: (_) @inner right: (none)) @same)
(union_type (type (_) @inner) (type (none))) @same

(class_definition superclasses: (argument_list [(identifier) (attribute)] @extends))
(class_definition superclasses: (argument_list (subscript value: (_) @extends)))
(decorator (_) @decorator.before)
