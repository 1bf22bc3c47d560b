-- Pauses the bot, if ARGV[3] is not empty, or lets it go on with the messages that came meanwhile.
even_if_full()
if ARGV[3] ~= '' then return redis.call('SET', prefix .. ':paused', ARGV[3]) and 1 end
unless_denied(SCRIPTED)
for _, each in ipairs(redis.call('ZRANGE', prefix .. ':paused-for', 0, -1)) do
  turn_to(each)
  if redis.call('HEXISTS', talk, 'taken') == 0 then answer_waiting('pause') end
end
redis.call('DEL', prefix .. ':paused', prefix .. ':paused-for')
return 1
