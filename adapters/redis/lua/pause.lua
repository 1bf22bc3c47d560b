-- Pauses the bot, if ARGV[3] is not empty, or lets it go on with the messages that came meanwhile.
-- Those are of the people in ARGV[4] and on. It returns any others, who have written since that list was read.
-- KEYS paused paused-for probe
even_if_full()
if ARGV[3] ~= '' then return redis.call('SET', prefix .. ':paused', ARGV[3]) and {} end
unless_denied(SCRIPTED)
for place = 4, #ARGV do
  turn_to(ARGV[place])
  local waits = redis.call('ZREM', prefix .. ':paused-for', person) == 1
  if waits and redis.call('HEXISTS', talk, 'taken') == 0 then answer_waiting('pause') end
end
redis.call('DEL', prefix .. ':paused')
return redis.call('ZRANGE', prefix .. ':paused-for', 0, -1)
