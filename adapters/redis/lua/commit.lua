-- Commits a turn whole, or refuses it if the conversation has moved since the worker read it (G8).
local revision, head, conversation, entry = ARGV[3], ARGV[4], ARGV[5], ARGV[6]
local words, words_kept, number, case = ARGV[7], ARGV[8], ARGV[9], ARGV[10]
if (redis.call('HGET', talk, 'revision') or '0') ~= revision
    or redis.call('LINDEX', queue('inbox'), 0) ~= head then
  return 0
end

redis.call('HINCRBY', talk, 'revision', 1)
redis.call('HSET', talk, 'conversation', conversation)

local id = redis.call('XADD', prefix .. ':log', '*', 'entry', entry)
if words ~= '' then redis.call('SET', prefix .. ':words:' .. id, words, 'EX', words_kept) end
if number ~= '' then
  save_case(number, case)
  redis.call('RPUSH', case_key(number) .. ':turns', id)
end
redis.call('RPUSH', queue('recent'), id)
redis.call('LTRIM', queue('recent'), -20, -1)
redis.call('EXPIRE', queue('recent'), KEEP)

for i = 11, #ARGV do redis.call('RPUSH', queue('outbox'), ARGV[i]) end
issue_ticket('outbox')
move_on('inbox')
set_expiry()
return 1
