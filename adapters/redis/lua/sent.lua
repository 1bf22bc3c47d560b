-- Acknowledges one post. A sender that is late cannot acknowledge the next in its place.
-- KEYS conversation:{person} inbox:{person} outbox:{person} work:outbox:{lane}
if redis.call('LINDEX', queue('outbox'), 0) ~= ARGV[3] then return 0 end
unless_denied(SCRIPTED)
show_question(ARGV[4])
move_on('outbox')
set_expiry()
return 1
