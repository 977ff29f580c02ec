; Definitions

(function_definition name: (_) @name) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)
(comment) @comment

; A script takes all the names of one that it sources, and none of one that it runs.
(command name: (command_name) @_command (#any-of? @_command "source" "." "load" "sh" "bash")) @import
((command name: (command_name) @_command) @import (#match? @_command "/"))

; Locals

(compound_statement
  (declaration_command "local" [(variable_name) @local (variable_assignment name: (_) @local)]))
(for_statement variable: (_) @local)

; References

(command name: (command_name (word) @call (#match? @call "^\\w[\\w:.-]*$")))
(command
  name: (command_name) @_command
  . argument: [(word) @call (string . (string_content) @call .)]
  (#any-of? @_command "trap" "run" "time" "eval" "nohup")
  (#match? @call "^\\w[\\w:.-]*$"))
(command name: (command_name) @_command (word) @_flag . (word) @use
  (#any-of? @_command "complete" "compgen") (#eq? @_flag "-F"))
((variable_name) @use (#match? @use "^[A-Za-z_]"))
