-- Adds a post to the history.
unless_denied(SCRIPTED)
add_to_history(cjson.decode(ARGV[3]))
return 1
