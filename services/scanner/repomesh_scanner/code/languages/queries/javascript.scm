(field_definition property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
(field_definition property: (_) @name value: (_)? @value) @definition.variable
(formal_parameters (identifier) @name @definition.variable)
(class_heritage (_) @extends)
(method_definition decorator: (decorator (_) @decorator))
(field_definition decorator: (decorator (_) @decorator))
