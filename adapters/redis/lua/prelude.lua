-- Stands before every script. ARGV[1] is the keys' prefix, and ARGV[2] the person.
--
-- Some hosts let a script touch only the keys that it was given in KEYS. It gets them in three ways:
--  * its own KEYS lines, in which {3} is ARGV[3], and {lane} the person's platform;
--  * its caller, for those that the arguments give in a less simple way;
--  * `undeclared`, for those that depend on what is stored.
local prefix = ARGV[1]
local GROUP = 'owed'
local KEEP = 30 * 24 * 3600

-- All below is about this person, until a script turns to another.
local person, talk, lane
local function turn_to(other)
  person, talk, lane = other, prefix .. ':conversation:' .. other, string.match(other, '^[^:]*')
end
turn_to(ARGV[2])

local function queue(kind) return prefix .. ':' .. kind .. ':' .. person end
local function stream(kind) return prefix .. ':work:' .. kind .. ':' .. lane end

-- Nil if all these are in KEYS. Otherwise, what a script returns, before it writes, to be run again with them.
local function undeclared(keys)
  local declared, missing = {}, {'UNDECLARED'}
  for _, key in ipairs(#keys > 0 and KEYS or {}) do declared[key] = true end
  for _, key in ipairs(keys) do
    if not declared[key] then missing[#missing + 1] = key end
  end
  return missing[2] and missing
end

-- A queue that has work has one ticket in its stream. A terminal drains its own queues.
local function issue_ticket(kind)
  if lane ~= 'terminal' and redis.call('LLEN', queue(kind)) > 0
      and redis.call('HEXISTS', talk, kind .. '_ticket') == 0 then
    redis.call('HSET', talk, kind .. '_ticket', redis.call('XADD', stream(kind), '*', 'person', person))
  end
end

local function discard_ticket(kind, ticket)
  redis.call('XACK', stream(kind), GROUP, ticket)
  redis.call('XDEL', stream(kind), ticket)
end

-- Renews the lease on a ticket, unless another worker has claimed it.
local function holds(kind, ticket, worker)
  if lane == 'terminal' then return true end
  if redis.call('HGET', talk, kind .. '_ticket') ~= ticket then
    discard_ticket(kind, ticket)
    return false
  end
  local pending = redis.call('XPENDING', stream(kind), GROUP, ticket, ticket, 1)
  if #pending == 0 or pending[1][2] ~= worker then return false end
  redis.call('XCLAIM', stream(kind), GROUP, worker, 0, ticket, 'JUSTID')
  return true
end

-- For a queue with a new head. It goes to the back of the stream, so that a busy customer delays no other.
local function reissue_ticket(kind)
  local ticket = lane ~= 'terminal' and redis.call('HGET', talk, kind .. '_ticket')
  if ticket then discard_ticket(kind, ticket) end
  redis.call('HDEL', talk, kind .. '_ticket', kind .. '_tries')
  issue_ticket(kind)
end

local function move_on(kind)
  local popped = redis.call('LPOP', queue(kind))
  if popped and kind == 'inbox' and tonumber(redis.call('HGET', talk, 'early') or 0) > 0 then
    redis.call('HINCRBY', talk, 'early', -1)
  end
  reissue_ticket(kind)
end

-- Messages that had no answer go back to the head of the inbox, in order, for a second turn.
-- With `only`, those that waited for anything else are dropped.
local function answer_waiting(only)
  local waiting = redis.call('LRANGE', queue('waiting'), 0, -1)
  for place = #waiting, 1, -1 do
    if not only or cjson.decode(waiting[place]).waited_for == only then
      redis.call('LPUSH', queue('inbox'), waiting[place])
      redis.call('HINCRBY', talk, 'early', 1)
    end
  end
  redis.call('DEL', queue('waiting'))
  if #waiting > 0 then reissue_ticket('inbox') end
end

-- Notes that a question has gone out, and how many messages were there too early to be its answer.
local function show_question(token)
  if token ~= '' and redis.call('HGET', talk, 'shown') ~= token then
    redis.call('HSET', talk, 'shown', token, 'early', redis.call('LLEN', queue('inbox')))
  end
end

-- A conversation expires only while it has no work, no open case and no linked account.
local function set_expiry()
  local kept = redis.call('HMGET', talk, 'case', 'linked')
  local stays = kept[1] or kept[2] or redis.call('EXISTS', queue('inbox'), queue('outbox')) > 0
  if stays then redis.call('PERSIST', talk) else redis.call('EXPIRE', talk, KEEP) end
end

-- Adds an entry to the history, unless it is there. Its fields are those of `history.py`.
local function add_to_history(entry)
  local index = queue('history')
  if redis.call('ZSCORE', index, entry.name) then return end
  local position = string.format('%.0f', math.max(entry.at, (redis.call('GET', index .. ':latest') or 0) + 1))
  redis.call('SET', index .. ':' .. entry.name, entry.value, 'EX', entry.kept)
  redis.call('SET', index .. ':latest', position, 'EX', entry.kept)
  redis.call('ZREMRANGEBYSCORE', index, '-inf', string.format('%.0f', entry.at - entry.kept * 1000))
  redis.call('ZADD', index, position, entry.name)
  redis.call('EXPIRE', index, entry.kept)
end

-- Where a count against the person is also kept, so that a new identity does not start it afresh.
local function at_address(tally, address)
  if address ~= '' then return prefix .. ':' .. tally .. '-from:' .. address end
end

local function case_key(number) return prefix .. ':case:' .. number end

-- The words of a log entry that are not yet under their own key, and the seconds for which they are kept.
local function unfiled_words(id)
  local seconds, words = string.match(redis.call('HGET', prefix .. ':unfiled-words', id) or '', '^(%d+) (.*)')
  return words, seconds
end

-- A full Redis refuses a script only at its first write, and never for one that deletes.
local function even_if_full() redis.call('DEL', prefix .. ':probe') end

-- Fails as a write would, and writes nothing.
local function unless_full() redis.call('SET', prefix .. ':probe', 1, 'XX') end

-- Each with as few arguments as it takes, where k is a key.
local SCRIPTED = [[
  DEL k, EXISTS k, EXPIRE k 1, GET k, HDEL k 1, HEXISTS k 1, HGET k 1, HGETALL k, HINCRBY k 1 1, HMGET k 1, HSET k 1 1,
  INCR k, LINDEX k 1, LLEN k, LMOVE k k 1 1, LPOP k, LPOS k 1, LPUSH k 1, LRANGE k 1 1, LREM k 1 1, LTRIM k 1 1,
  PERSIST k, RPUSH k 1, SET k 1, XACK k 1 1, XADD k 1 1 1, XCLAIM k 1 1 1 1, XDEL k 1, XPENDING k 1, XRANGE k 1 1, ZADD k 1 1,
  ZCARD k, ZRANGE k 1 1, ZRANGEBYSCORE k 1 1, ZREM k 1, ZREMRANGEBYSCORE k 1 1, ZSCORE k 1]]

-- Fails if a command is denied or renamed. Redis would stop a script at that command, and keep what it had written.
local function unless_denied(commands)
  local key, denied = prefix .. ':probe', {}
  for command in string.gmatch(redis.acl_check_cmd and commands or '', '[^,]+') do
    local words = {}
    for word in string.gmatch(command, '%S+') do words[#words + 1] = word == 'k' and key or word end
    local exists, is_allowed = pcall(redis.acl_check_cmd, unpack(words))
    if not (exists and is_allowed) then denied[#denied + 1] = words[1] end
  end
  if #denied > 0 then error({err = 'NOPERM these are denied or renamed: ' .. table.concat(denied, ', ')}) end
end
