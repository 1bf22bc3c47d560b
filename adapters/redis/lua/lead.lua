-- Takes or renews the lease of the desk's one writer, or gives it up. Here ARGV[2] is the writer's name.
-- KEYS desk-writer
local key, milliseconds = prefix .. ':desk-writer', ARGV[3]
if (redis.call('GET', key) or ARGV[2]) ~= ARGV[2] then return 0 end
if milliseconds == '0' then redis.call('DEL', key) else redis.call('SET', key, ARGV[2], 'PX', milliseconds) end
return 1
