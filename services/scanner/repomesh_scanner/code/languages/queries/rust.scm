[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import

(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.class
(union_item name: (_) @name body: (_) @body) @definition.class
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name body: (_) @body) @definition.interface
(type_item name: (_) @name type: (_) @declared) @definition.type
(associated_type name: (_) @name) @definition.type
(mod_item name: (_) @name body: (_) @body) @definition.module
(impl_item trait: (_)? @trait type: (_) @name body: (_) @body) @definition.extension
(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @declared body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @declared) @definition.function
(macro_definition name: (_) @name . (_) @body) @definition.function

(enum_variant name: (_) @name) @definition.variable
(struct_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @declared) @definition.variable))
(const_item name: (_) @name type: (_) @declared value: (_)? @value) @definition.variable
(static_item name: (_) @name type: (_) @declared value: (_)? @value) @definition.variable
(let_declaration pattern: (identifier) @name type: (_)? @declared value: (_)? @value) @definition.variable
(parameter pattern: (identifier) @name type: (_) @declared) @definition.variable
(closure_parameters (identifier) @name @definition.variable)
(for_expression pattern: (identifier) @name @definition.variable)
(shorthand_field_identifier) @name @definition.variable
; In a pattern, a capital starts a constant or a variant, and anything else binds a name.
([(tuple_pattern (identifier) @name @definition.variable)
  (tuple_struct_pattern "(" (identifier) @name @definition.variable)
  (slice_pattern (identifier) @name @definition.variable)
  (field_pattern pattern: (identifier) @name @definition.variable)
  (match_pattern . (identifier) @name @definition.variable)
  (or_pattern (identifier) @name @definition.variable)
  (let_condition pattern: (identifier) @name @definition.variable)
  (mut_pattern (identifier) @name @definition.variable)
  (ref_pattern (identifier) @name @definition.variable)
  (reference_pattern (identifier) @name @definition.variable)
  (captured_pattern . (identifier) @name @definition.variable)] (#match? @name "^[a-z_]"))
(type_parameter name: (_) @type_parameter)
(const_parameter name: (_) @type_parameter)

[(block) (closure_expression) (match_arm) (for_expression) (if_expression) (while_expression)] @scope

[(identifier) (self) (super) (crate)] @reference
(type_identifier) @reference.type
; Before `::`, `self` is the module.
(scoped_identifier path: (self) @reference.type)
(scoped_type_identifier path: (self) @reference.type)
(lifetime (identifier) @ignore)
(label (identifier) @ignore)
(type_binding name: (_) @ignore)
; A macro's arguments are bare tokens. Only a type at the start of a path, or another macro, can be told apart there.
(token_tree (identifier) @ignore (#match? @ignore "^[a-z_]"))
(token_tree _ @_before . (identifier) @ignore (#any-of? @_before "::" "."))
(token_tree_pattern (identifier) @ignore)
(token_repetition (identifier) @ignore)
(scoped_identifier path: (_) @object name: (_) @member @function) @access
(scoped_type_identifier path: (_) @object name: (_) @member) @access
(field_expression value: (_) @object field: (field_identifier) @member) @access
(struct_expression name: (_) @object body: (_ [
  (field_initializer field: (field_identifier) @member @access) (shorthand_field_initializer . (identifier)) @member @access]))
(struct_pattern type: (_) @object (field_pattern name: (_) @member @access))
(call_expression function: [
  (field_expression value: (_) @object field: (field_identifier) @member)
  (generic_function function: (field_expression value: (_) @object field: (field_identifier) @member))]) @call
(call_expression function: [(identifier) (scoped_identifier) (generic_function function: [(identifier) (scoped_identifier)])] @callee) @call
(token_tree _ @_before . (identifier) @member . "!" . (token_tree) @call (#not-eq? @_before "::"))
(macro_invocation macro: (_) @callee) @call
(generic_function function: (_) @inner) @same
(generic_type_with_turbofish type: (_) @inner) @same
; Methods are called through these wrappers, or once `?` has opened them.
(generic_type type: (_) @inner (#not-match? @inner "(^|::)(Arc|Rc|Box|Pin|Result)$")) @same
(generic_type type: (_) @_wrapper type_arguments: (type_arguments . (_) @inner) (#match? @_wrapper "(^|::)(Arc|Rc|Box|Pin|Result)$")) @same
(reference_type type: (_) @inner) @same
(bracketed_type (_) @inner) @same
(qualified_type alias: (_) @inner) @same
(dynamic_type trait: (_) @inner) @same
(abstract_type trait: (_) @inner) @same
(reference_expression value: (_) @inner) @same
(try_expression (_) @inner) @same
(await_expression (_) @inner) @same
(parenthesized_expression (_) @inner) @same
(struct_expression name: (_) @inner) @cast

(impl_item trait: (_) @implements)
(trait_item bounds: (trait_bounds (_) @extends))
(attribute_item (attribute . [(identifier) (scoped_identifier)] @decorator.before))
