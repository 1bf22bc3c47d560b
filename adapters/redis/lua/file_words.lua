-- Moves the words of log entries to the keys that are named for them. ARGV[3] and on are the entries' ids.
-- KEYS unfiled-words probe
even_if_full()
for place = 3, #ARGV do
  local id = ARGV[place]
  local words, seconds = unfiled_words(id)
  if words then
    local ends = string.format('%.0f', string.match(id, '^%d+') + seconds * 1000)
    redis.call('SET', prefix .. ':words:' .. id, words, 'PXAT', ends)
    redis.call('HDEL', prefix .. ':unfiled-words', id)
  end
end
return 1
