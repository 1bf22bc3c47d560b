-- The last word before a part of a post goes out: whether it is still this sender's to send (G9).
-- KEYS conversation:{person} inbox:{person} outbox:{person} work:outbox:{lane}
local ticket, worker, post, question = ARGV[3], ARGV[4], ARGV[5], ARGV[6]
if not holds('outbox', ticket, worker) or redis.call('LINDEX', queue('outbox'), 0) ~= post then return 0 end
show_question(question)
return 1
