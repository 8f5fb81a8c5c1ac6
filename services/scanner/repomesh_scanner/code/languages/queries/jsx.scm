(jsx_closing_element name: (identifier) @ignore)
(jsx_opening_element name: (identifier) @ignore (#match? @ignore "^[a-z]"))
(jsx_self_closing_element name: (identifier) @ignore (#match? @ignore "^[a-z]"))
(jsx_opening_element name: (_) @callee (#match? @callee "^[A-Z]|\\.")) @call
(jsx_self_closing_element name: (_) @callee (#match? @callee "^[A-Z]|\\.")) @call
