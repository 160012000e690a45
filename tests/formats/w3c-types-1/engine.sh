echo '{"head": {"vars": ["n"]}, "results": {"bindings": []}}'
